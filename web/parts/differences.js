// The rows of `changes`: counted, and then old beside new, with the columns that changed first.
import { choose, parameter } from "../frame/address.js";
import { askItems, ifKnown } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { grid, plainFields } from "./grid.js";
import { badge } from "./layout.js";
import { count, shown, shownPair } from "./values.js";

/** @typedef {import("../frame/answers.js").Column} Column */
/** @typedef {import("../frame/answers.js").Cell} Cell */
/** @typedef {import("../frame/answers.js").Item} Item */
/** @typedef {import("./grid.js").Field} Field */
/**
 * @typedef {object} Comparison
 * @property {() => import("../frame/address.js").Parameters} question
 * @property {(columns: Column[]) => Field[]} fields For the table's own columns.
 * @property {string} whenEmpty
 * @property {string} [label]
 */

const OWN_COLUMNS = 2; // _change and _changed
const MOST_COLUMNS_IN_VIEW = 3;

/** @param {Comparison["question"]} question */
export function countChanges(question) {
  return askItems("changes", { ...question(), summary: "true" });
}

/** @param {Item[]} counts The columns with changes, the most first. */
function changedColumns(counts) {
  return counts.filter((each) => each.column !== null && each.rows !== "0").sort((a, b) => Number(b.rows) - Number(a.rows));
}

/** @param {Item[]} counts */
function drawCounts(counts) {
  const byColumn = changedColumns(counts).map(({ column, rows }) => element("li", {}, element("button", {
    "aria-pressed": String(parameter("first") === column), title: "Show this column first",
    onclick: () => choose({ first: parameter("first") === column ? "" : String(column), offset: parameter("offset") }),
  }, `${column}: ${count(rows)}`)));
  return counts.some(({ rows }) => rows !== "0") ? [
    element("ul", { class: "counts", "aria-label": "Keys" }, counts.filter((each) => each.column === null)
      .map(({ change, rows }) => element("li", {}, badge(`${count(rows)} ${change}`, String(change))))),
    element("ul", { class: "counts", "aria-label": "Changes by column" }, byColumn),
  ] : [];
}

/**
 * @param {Cell[]} cells
 * @param {number} place Of a column among the new values.
 * @param {number} width How many those are.
 */
function hasChanged(cells, place, width) {
  return cells[0] === "changed" && cells[OWN_COLUMNS + place] !== cells[OWN_COLUMNS + width + place];
}

/**
 * @param {Field} field It reads a row of the new values alone.
 * @param {number} place
 * @param {number} width
 * @returns {Field}
 */
function pairedField(field, place, width) {
  return { ...field, content: (cells) => (hasChanged(cells, place, width)
    ? shownPair(cells[OWN_COLUMNS + width + place], cells[OWN_COLUMNS + place]) : field.content(cells.slice(OWN_COLUMNS))) };
}

/**
 * The columns are _change, _changed, the new values, as many old ones, and perhaps _at. Only their
 * places tell them apart: a table may have a column called _old_price.
 * @param {Comparison} comparison
 * @param {Column[]} columns
 * @param {Cell[][]} rows Those of the page.
 */
function changeFields(comparison, columns, rows) {
  const width = Math.floor((columns.length - OWN_COLUMNS) / 2);
  const own = columns.slice(OWN_COLUMNS, OWN_COLUMNS + width);
  const changed = own.map(({ name }, i) => ({ name, times: rows.filter((cells) => hasChanged(cells, i, width)).length }))
    .filter(({ times }) => times > 0).sort((a, b) => b.times - a.times).map(({ name }) => name);
  const [change, names, ...others] = plainFields(columns);
  const values = comparison.fields(own).map((field) => pairedField(field, own.indexOf(field.column), width));
  const order = [parameter("first"), ...changed];
  const rank = (/** @type {Field} */ { column }) => (order.includes(column.name) ? order.indexOf(column.name) : order.length);
  return [
    ...values.filter(({ isHeld }) => isHeld),
    { ...change, title: "change", content: (/** @type {Cell[]} */ cells) => badge(String(cells[0]), String(cells[0])) },
    ...others.slice(2 * width).map((at) => ({ ...at, title: "at (UTC)" })),
    ...(changed.length > MOST_COLUMNS_IN_VIEW
      ? [{ ...names, title: "in", content: (/** @type {Cell[]} */ cells) => cells[1] && shown(cells[1]) }] : []),
    ...values.filter(({ isHeld }) => !isHeld).sort((a, b) => rank(a) - rank(b)),
  ];
}

/**
 * The rows are asked for first.
 * @param {Comparison} comparison
 * @param {boolean} hasCounts There are none for the changes at each of a load's times.
 */
export function differences(comparison, hasCounts) {
  const keys = () => countChanges(comparison.question).filter(({ column }) => column === null);
  const rows = grid({
    route: "changes",
    question: () => ({ ...comparison.question(), "with-old": "true" }),
    whenEmpty: comparison.whenEmpty,
    label: comparison.label,
    fields: (columns, page) => changeFields(comparison, columns, page),
    total: hasCounts ? () => keys().reduce((sum, each) => sum + Number(each.rows), 0) : undefined,
  });
  return [element("div", { class: "tallies" }, hasCounts && drawCounts(ifKnown(() => countChanges(comparison.question)) ?? [])), rows];
}
