// What the entries of the log are called, and which of them stand out.
import { link } from "../frame/address.js";
import { inZone } from "./times.js";
import { count } from "./values.js";

/** @typedef {import("../frame/answers.js").Item} Item */
/** @typedef {import("../frame/answers.js").Cell} Cell */

export const KINDS = ["added", "changed", "removed"];
const DELIVERY_MODES = ["full", "delta", "reload", "overwrite", "window", "append", "import"];

/** @param {Item} load */
export function isDelivery(load) {
  return DELIVERY_MODES.includes(load.mode ?? "");
}

/** @param {Item} load Whether it changed the table at its time, as a repair does not. */
export function hasChanges(load) {
  return isDelivery(load) || load.mode === "undo";
}

/**
 * What the entry did, as in "day4.csv" or "undo of load 4 (day4.csv)".
 * @param {Item} load
 * @param {Item[]} log
 */
export function deed(load, log) {
  if (isDelivery(load)) {
    return load.source ?? String(load.mode);
  }
  const undone = load.mode === "undo" && log.find((each) => each.undone_by === load.load);
  return `${load.mode}${undone ? ` of load ${undone.load}` : ""}${load.source ? ` (${load.source})` : ""}`;
}

/**
 * Why a delivery no longer counts, or "".
 * @param {Item} load
 * @param {Item[]} log
 */
export function fate(load, log) {
  if (load.undone_by) {
    return `withdrawn by load ${load.undone_by}`;
  }
  const wiper = hasChanges(load) &&
    log.find((each) => each.mode === "overwrite" && each.table === load.table && Number(each.load) > Number(load.load));
  return wiper ? `overwritten by load ${wiper.load}` : "";
}

/**
 * @param {Item} load
 * @param {Item[]} log
 * @param {Cell} zone
 */
export function describeLoad(load, log, zone) {
  return [`load ${load.load}`, deed(load, log), inZone(load.at, zone), fate(load, log)].filter(Boolean).join(" · ");
}

/** @param {Item} load */
export function size(load) {
  return KINDS.reduce((sum, kind) => sum + Number(load[kind]), 0);
}

/** @param {Item} load */
export function summary(load) {
  return load.added === null ? "a batch of a later delivery" : [...KINDS, "rejected"].filter((kind) => Number(load[kind]) > 0)
    .map((kind) => `${count(load[kind])} ${kind}`).join(", ") || "no changes";
}

/** @param {Item} load */
export function changesLink(load) {
  return link("/changes", { table: load.table, load: load.load });
}

/**
 * A first delivery adds everything, so it is no measure for the others.
 * @param {Item[]} deliveries Oldest first.
 */
export function afterFirst(deliveries) {
  const [first] = deliveries;
  return first && first.changed === "0" && first.removed === "0" ? deliveries.slice(1) : deliveries;
}

/**
 * Those that reject rows, or change at least ten and over five times the usual number.
 * @param {Item[]} deliveries Of one table, oldest first.
 */
export function findOdd(deliveries) {
  const later = new Set(afterFirst(deliveries).filter((each) => each.added !== null));
  const sizes = [...later].map(size).sort((a, b) => a - b);
  const usual = sizes[Math.floor((sizes.length - 1) / 2)];
  return deliveries.filter((each) => Number(each.rejected) > 0 || (later.has(each) && size(each) >= 10 && size(each) > 5 * usual));
}
