// What the views of one table share.
import { link, parameter } from "./address.js";
import { askItems } from "./api.js";
import { element, heading } from "./dom.js";
import { plainCell } from "./grid.js";
import { brief, exact, shown } from "./values.js";

/** @typedef {import("./api.js").Item} Item */
/** @typedef {{name: string, key: string[], loads: Item[]}} Subject */

/** @returns {Promise<Subject>} The table that the URL names. */
export async function readSubject() {
  const [loads, tables] = await Promise.all([askItems("log", { table: parameter("table") }), askItems("tables")]);
  const name = (parameter("table") && loads[0]?.table) || parameter("table");
  return { name, loads, key: JSON.parse(tables.find((each) => each.table === name)?.key ?? "[]") };
}

/** @param {Subject} subject */
export function subjectHead({ name }) {
  const tabs = [["/table", "Rows"], ["/changes", "Changes"], ["/errors", "Errors"]];
  return [heading(name), element("nav", { class: "tabs", "aria-label": "Table" }, tabs.map(([path, text]) =>
    element("a", { href: link(path, { table: name }), "aria-current": path === location.pathname && "page" }, text)))];
}

/** @param {Item} load */
export function describeLoad(load) {
  return [`load ${load.load}`, load.source ?? load.mode, brief(load.at)].filter(Boolean).join(" · ");
}

/**
 * Whether it changed the table at its time. The time of a prune or a rebuild is a limit.
 * @param {Item} load
 */
export function isTimed(load) {
  return Boolean(load.at) && load.mode !== "prune" && load.mode !== "rebuild";
}

/**
 * @param {Subject} subject
 * @returns {import("./controls.js").Choice[]} The times of its deliveries that no prune has deleted, oldest first.
 */
export function deliveryTimes({ loads }) {
  const cut = loads.findLast((load) => load.mode === "prune" || load.mode === "overwrite");
  const first = (cut?.mode === "prune" && cut.at) || "";
  const times = new Set(loads.filter(isTimed).flatMap((load) => load.at ?? []).filter((time) => time >= first));
  return [...times].sort().map((time) => ({ value: exact(time), text: brief(time) }));
}

/**
 * A cell that links to its row's history if it is the first of the key.
 * @param {Subject} subject
 * @param {import("./api.js").Column[]} columns
 * @param {import("./api.js").Cell[]} cells
 * @param {number} i
 */
export function keyedCell(subject, columns, cells, i) {
  const cell = plainCell(columns, cells, i);
  const places = subject.key.map((name) =>
    columns.findIndex((column) => column.name.toLowerCase() === name.toLowerCase()));
  if (i === places[0] && !places.includes(-1)) {
    const key = places.map((at) => columns[at].type === "timestamp" ? exact(cells[at]) : cells[at] ?? "");
    const href = link("/key", { table: subject.name, key, "known-at": parameter("known-at") });
    cell.replaceChildren(element("a", { href }, shown(cells[i])));
  }
  return cell;
}
