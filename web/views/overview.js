// The tables, their last delivery and their loads.
import { link } from "../address.js";
import { askItems } from "../api.js";
import { KINDS, changesLink, chart } from "../chart.js";
import { element, heading, note, row, table } from "../dom.js";
import { isTimed } from "../subject.js";
import { brief, count, counted } from "../values.js";

/** @typedef {import("../api.js").Item} Item */

const COUNTS = ["rows", ...KINDS, "rejected"];

function firstSteps() {
  return element("section", { class: "card" },
    element("h2", {}, "Nothing has been loaded yet"),
    element("p", {}, "Load an extract, and name the columns that identify a row. Then come back here."),
    element("div", { class: "scroll" },
      element("pre", {}, "varve load customer monday.csv --key id --at 2024-01-01")));
}

/** @param {Item[]} loads */
function loadTable(loads) {
  const heads = COUNTS.map((name) => element("th", { class: "number", scope: "col" }, name));
  return table("Loads", ["load", "at", "mode", "source", ...heads], loads.toReversed().map((load) => row(
    element("a", { href: changesLink(load) }, load.load), brief(load.at),
    load.undone_by ? `${load.mode}, undone by ${load.undone_by}` : load.mode, load.source,
    ...COUNTS.map((name) => element("td", { class: "number" }, count(load[name]))))));
}

/** @param {Item[]} loads */
function lastDelivery(loads) {
  const standing = loads.filter((load) => load.at && load.source && !load.undone_by);
  const last = standing.reduce((a, b) => (String(b.at) >= String(a.at) ? b : a), standing[0]);
  return note(last
    ? `Last delivery: ${last.source} for ${brief(last.at)}, with ${counted(last.rows, "row")}. Loaded ${brief(last.loaded_at)} UTC.`
    : "No delivery stands.");
}

/**
 * @param {string} name
 * @param {Item[]} loads
 */
function card(name, loads) {
  if (loads.length === 0) {
    return element("section", { class: "card" }, element("h2", {}, name), note("It has had no load yet."));
  }
  const all = element("details", {}, element("summary", {}, counted(loads.length, "load")));
  all.addEventListener("toggle", () => all.append(loadTable(loads)), { once: true });
  return element("section", { class: "card" },
    element("h2", {}, element("a", { href: link("/table", { table: name }) }, name)),
    lastDelivery(loads), chart(loads.filter(isTimed)), all);
}

/** @returns {Promise<import("../dom.js").Child[]>} */
export async function overview() {
  const [tables, log] = await Promise.all([askItems("tables"), askItems("log")]);
  return [heading("Overview"), log.length === 0 && firstSteps(),
    ...tables.map(({ table: name }) => card(name ?? "", log.filter((load) => load.table === name)))];
}
