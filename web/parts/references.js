// Links from one row along the model's `references`, both ways, that stay at its time.
import { link } from "../frame/address.js";
import { element } from "../frame/dom.js";
import { asParameter, keyLink, storedTables } from "./subject.js";
import { folded, placeOf } from "./values.js";

/** @typedef {import("../frame/answers.js").Cell} Cell */
/** @typedef {import("../frame/answers.js").Column} Column */
/** @typedef {import("../frame/address.js").Parameters} Parameters */
/** @typedef {import("./subject.js").Table} Table */

/**
 * @param {string[]} names
 * @param {Column[]} columns
 * @param {Cell[]} values
 * @returns {Cell[] | null} Null if a column is absent, or has NULL and so refers to nothing.
 */
function valuesOf(names, columns, values) {
  const parts = names.map((name) => placeOf(columns, name)).map((place) => (place < 0 ? null : asParameter(columns[place], values[place])));
  return parts.includes(null) ? null : parts;
}

/**
 * @param {Table} table
 * @param {Column[]} columns
 * @param {Cell[]} values
 * @param {Parameters} viewpoint
 * @returns {Map<number, HTMLElement[]>} The keys that the row refers to, by the place of their first column.
 */
export function referredLinks(table, columns, values, viewpoint) {
  const links = new Map();
  for (const reference of table.references) {
    const parts = valuesOf(reference.columns, columns, values);
    const place = placeOf(columns, reference.columns[0]);
    if (parts) {
      const anchor = element("a", { class: "reference", href: keyLink(reference.table, parts, viewpoint) }, `→ ${reference.table}`);
      links.set(place, [...(links.get(place) ?? []), anchor]);
    }
  }
  return links;
}

/** @param {string} term As an item of a list option. */
function listed(term) {
  return /^\s|\s$|[,"]/.test(term) ? `"${term.replaceAll('"', '""')}"` : term;
}

/**
 * The rows of other tables that refer to this one.
 * @param {Table} table
 * @param {Column[]} columns
 * @param {Cell[]} values
 * @param {Parameters} viewpoint
 */
export function referringLinks(table, columns, values, viewpoint) {
  const key = valuesOf(table.key, columns, values);
  const links = storedTables().flatMap(({ name, references }) => references
    .filter((reference) => key && folded(reference.table) === folded(table.name))
    .map((reference) => {
      const match = reference.columns.map((column, i) => listed(`${column}=${key?.[i]}`)).join(",");
      return element("a", { class: "reference", href: link("/table", { table: name, match, ...viewpoint }) },
        `${name} by ${reference.columns.join(", ")}`);
    }));
  return links.length > 0 && element("p", {}, "The rows that refer to it then: ", links);
}
