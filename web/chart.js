// Added, changed and removed rows per load, with the odd loads marked.
import { link } from "./address.js";
import { element } from "./dom.js";
import { describeLoad } from "./subject.js";
import { brief, count, counted } from "./values.js";

/** @typedef {import("./api.js").Item} Item */

export const KINDS = ["added", "changed", "removed"];
const MOST_BARS = 200;
const MOST_NAMED = 5;

/** @param {Item} load */
function size(load) {
  return KINDS.reduce((sum, kind) => sum + Number(load[kind]), 0);
}

/** @param {Item} load */
function summary(load) {
  return [...KINDS, "rejected"].filter((kind) => Number(load[kind]) > 0)
    .map((kind) => `${count(load[kind])} ${kind}`).join(", ") || "no changes";
}

/** @param {Item} load */
export function changesLink(load) {
  return link("/changes", { table: load.table, load: load.load });
}

/**
 * A load is odd if it rejects rows, or changes at least ten and over five times the usual number.
 * The first adds everything, so it does not count.
 * @param {Item[]} loads
 */
function findOdd(loads) {
  const sizes = loads.slice(1).map(size).sort((a, b) => a - b);
  const usual = sizes[Math.floor((sizes.length - 1) / 2)];
  return loads.filter((load, i) =>
    Number(load.rejected) > 0 || (i > 0 && size(load) >= 10 && size(load) > 5 * usual));
}

/**
 * The list below the chart is the way in by keyboard, so the bars are no tab stops.
 * @param {Item} load
 * @param {number} top
 * @param {string} kind
 */
function bar(load, top, kind) {
  const title = `${describeLoad(load)}: ${summary(load)}`;
  return element("a", { href: changesLink(load), class: kind, title, tabindex: -1 }, KINDS.map((part) => {
    const block = element("span", { class: part });
    const rows = Number(load[part]);
    block.style.height = rows > 0 ? `max(2px, ${(100 * rows) / Math.max(top, size(load))}%)` : "0";
    return block;
  }));
}

/** @param {Item[]} odd */
function oddList(odd) {
  const named = odd.toSorted((a, b) => size(b) - size(a)).slice(0, MOST_NAMED);
  const items = named.map((load) => element("li", {},
    element("a", { href: changesLink(load) }, describeLoad(load)), `: ${summary(load)}`));
  const more = odd.length > named.length ? ", the largest first" : "";
  return element("div", { class: "odd-loads" },
    element("p", {}, `${counted(odd.length, "unusual load")}${more}:`), element("ul", {}, items));
}

/** @param {Item[]} loads Of one table, oldest first. */
export function chart(loads) {
  const recent = loads.slice(-MOST_BARS);
  const odd = findOdd(loads).filter((load) => recent.includes(load));
  const later = recent.filter((load) => load !== loads[0]);
  const top = Math.max(1, ...(later.length > 0 ? later : recent).map(size));
  const bars = recent.map((load) => bar(load, top,
    `${odd.includes(load) ? "odd" : ""} ${load.undone_by ? "undone" : ""} ${size(load) > top ? "first" : ""}`));
  const axis = element("div", { class: "axis" }, [...new Set([recent[0], recent[recent.length - 1]])]
    .map((load) => element("span", {}, `load ${load.load} · ${brief(load.at)}`)));
  axis.style.maxWidth = `max(18rem, ${recent.length * 3.1}rem)`;
  return [
    element("div", { class: "legend" }, element("span", {}, `Rows per load, up to ${count(top)}`),
      KINDS.map((kind) => element("span", { class: kind }, kind))),
    element("div", { class: "chart", "aria-hidden": "true" }, bars), axis,
    odd.length > 0 && oddList(odd),
  ];
}
