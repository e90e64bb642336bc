// What the views of one table share.
import { link, parameter } from "../frame/address.js";
import { askItems, ifKnown } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { plainFields } from "./grid.js";
import { heading, tabs } from "./layout.js";
import { exact } from "./times.js";
import { folded, placeOf, shortened } from "./values.js";

/** @typedef {import("../frame/answers.js").Item} Item */
/** @typedef {import("../frame/answers.js").Cell} Cell */
/** @typedef {import("../frame/answers.js").Column} Column */
/** @typedef {import("../frame/address.js").Parameters} Parameters */
/** @typedef {{table: string, columns: string[]}} Reference */
/** @typedef {{name: string, key: string[], zone: Cell, references: Reference[]}} Table */

const MOST_LOADS = 2000;
const MOST_TIMES = 2000;

/** @returns {Table[]} */
export function storedTables() {
  return askItems("tables").map((each) => ({
    name: String(each.table), key: JSON.parse(each.key ?? "[]"), zone: each.time_zone,
    references: JSON.parse(each.references ?? "[]"),
  }));
}

/** @param {Cell} name */
export function storedTable(name) {
  return storedTables().find((each) => folded(each.name) === folded(name));
}

/** @returns {Table} The one that the address names. The routes tell of one that there is not. */
export function subject() {
  return storedTable(parameter("table")) ?? { name: parameter("table"), key: [], zone: null, references: [] };
}

/**
 * @param {string} table
 * @returns {Item[]} Its latest loads, oldest first.
 */
export function latestLoads(table) {
  return askItems("log", { table, descending: "true", limit: MOST_LOADS }).reverse();
}

/**
 * @param {string} table
 * @param {string} [knownAt]
 * @returns {Item[]} The times at which it may have changed, or a sample of them.
 */
export function timesOf(table, knownAt) {
  return askItems("times", { table, "known-at": knownAt, sample: MOST_TIMES });
}

/** A table that is only published has just its rows. */
export function subjectHead() {
  const name = ifKnown(subject)?.name ?? parameter("table");
  const isStored = ifKnown(() => storedTable(name) !== undefined) ?? true;
  const views = [["/table", "Rows"], ["/changes", "Changes"], ["/loads", "Loads"], ["/errors", "Errors"]];
  return [heading(name), tabs("Table", views.slice(0, isStored ? views.length : 1).map(([path, text]) =>
    ({ text, href: link(path, { table: name }), isCurrent: path === location.pathname })))];
}

/**
 * A value as a route reads it.
 * @param {Column} column
 * @param {Cell} value
 */
export function asParameter(column, value) {
  return column.type === "timestamp" && value !== null ? exact(value) : value;
}

/**
 * An empty part is NULL, unless `null-as` names another word for that.
 * @param {string} table
 * @param {Cell[]} parts
 * @param {Parameters} viewpoint
 */
export function keyLink(table, parts, viewpoint) {
  let nullAs = parts.includes("") ? "NULL" : "";
  while (nullAs !== "" && parts.includes(nullAs)) {
    nullAs += "_";
  }
  return link("/key", { table, key: parts.map((part) => part ?? nullAs), "null-as": nullAs, ...viewpoint });
}

/**
 * The fields of a stored table's rows. Its key comes first, stays in view, and leads to its history.
 * @param {Table} table
 * @param {Column[]} columns
 * @param {Parameters} viewpoint
 */
export function keyedFields(table, columns, viewpoint) {
  const fields = plainFields(columns);
  const places = table.key.map((name) => placeOf(columns, name));
  if (places.length === 0 || places.includes(-1)) {
    return fields;
  }
  places.forEach((place) => (fields[place].isHeld = true));
  fields[places[0]].content = (cells) => element("a", {
    href: keyLink(table.name, places.map((place) => asParameter(columns[place], cells[place])), viewpoint),
  }, shortened(cells[places[0]]));
  return [...places.map((place) => fields[place]), ...fields.filter(({ isHeld }) => !isHeld)];
}
