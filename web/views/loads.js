// A table's last deliveries by date, and its log.
import { choose, parameter, parameters } from "../frame/address.js";
import { askItems } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { chart, describeGap, legend } from "../parts/chart.js";
import { badge, note, row, table } from "../parts/layout.js";
import { KINDS, changesLink, deed, fate, findOdd, hasChanges, isDelivery } from "../parts/loads.js";
import { latestLoads, subject, subjectHead } from "../parts/subject.js";
import { inZone, onClock } from "../parts/times.js";
import { count, shown } from "../parts/values.js";

/** @typedef {import("../frame/answers.js").Item} Item */

const COUNTS = ["rows", ...KINDS, "rejected"];
const LOADS_AT_FIRST = 100;

function recent() {
  const entries = askItems("status", { ...parameters("table"), each: "true" });
  const { zone } = subject();
  const gaps = entries.filter(({ missing }) => missing !== null).map((gap) => describeGap(gap, zone));
  return entries.length === 0 ? note("No delivery stands.")
    : element("div", { class: "card" }, legend(), chart(entries, zone, true), gaps.length > 0 && note(`Missing: ${gaps.join(", ")}.`));
}

/**
 * An undo's log row has the counts of its changes, but no rows of its own.
 * @param {Item} load
 * @param {Item[]} log
 * @param {Item[]} odd
 * @param {import("../frame/answers.js").Cell} zone
 */
function loadRow(load, log, odd, zone) {
  const ended = fate(load, log);
  const counts = COUNTS.map((name) => element("td", { class: "number" },
    (isDelivery(load) || (hasChanges(load) && KINDS.includes(name))) && count(load[name])));
  const made = row(hasChanges(load) ? element("a", { href: changesLink(load) }, load.load) : load.load,
    element("td", {}, shown(deed(load, log)), ended ? badge(ended) : odd.includes(load) && badge("▼ unusual", "removed")),
    load.at && shown(inZone(load.at, zone)), load.mode, ...counts, shown(onClock(load.loaded_at)));
  made.classList.toggle("withdrawn", ended !== "");
  return made;
}

function logTable() {
  const { name, zone } = subject();
  const log = latestLoads(name);
  const odd = findOdd(log.filter((load) => isDelivery(load) && !load.undone_by));
  const listed = parameter("all") ? log : log.slice(-LOADS_AT_FIRST);
  const heads = ["load", "what", `for, in ${zone ?? "UTC"}`, "mode",
    ...COUNTS.map((text) => element("th", { class: "number", scope: "col" }, text)), "made"];
  return [table("Loads", heads, listed.toReversed().map((load) => loadRow(load, log, odd, zone))),
    listed.length < log.length &&
      element("p", {}, element("button", { onclick: () => choose({ all: "true" }) }, `Show the latest ${count(log.length)}`))];
}

/** @returns {import("../frame/dom.js").Child[]} */
export function loads() {
  return [...subjectHead(), part(recent, ""), part(logTable)];
}
