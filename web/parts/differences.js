// The rows of `changes`: counted, and then old beside new, with the columns that changed first.
import { choose, parameter } from "../frame/address.js";
import { askItems } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { ifKnown, part } from "../frame/draw.js";
import { grid, plainFields } from "./grid.js";
import { badge } from "./layout.js";
import { count, shown, shownPair } from "./values.js";

/** @typedef {import("../frame/answers.js").Column} Column */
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
 * @param {Field} field It reads a row of the new values alone.
 * @param {number} place Of its column among them.
 * @param {number} width How many they are.
 * @returns {Field}
 */
function pairedField(field, place, width) {
  return { ...field, content: (cells) => {
    const [now, old] = [cells[OWN_COLUMNS + place], cells[OWN_COLUMNS + width + place]];
    return cells[0] !== "changed" || old === now ? field.content(cells.slice(OWN_COLUMNS)) : shownPair(old, now);
  } };
}

/**
 * The columns are _change, _changed, the new values, as many old ones, and perhaps _at. Only their
 * places tell them apart: a table may have a column called _old_price.
 * @param {Comparison} comparison
 * @param {Column[]} columns
 * @param {string[]} changed
 */
function changeFields(comparison, columns, changed) {
  const width = Math.floor((columns.length - OWN_COLUMNS) / 2);
  const own = columns.slice(OWN_COLUMNS, OWN_COLUMNS + width);
  const [change, names, ...others] = plainFields(columns);
  const values = comparison.fields(own).map((field) => pairedField(field, own.indexOf(field.column), width));
  const order = [parameter("first"), ...changed];
  const rank = (/** @type {Field} */ { column }) => (order.includes(column.name) ? order.indexOf(column.name) : order.length);
  return [
    ...values.filter(({ isHeld }) => isHeld),
    { ...change, title: "change", content: (/** @type {(string | null)[]} */ cells) => badge(String(cells[0]), String(cells[0])) },
    ...others.slice(2 * width).map((at) => ({ ...at, title: "at (UTC)" })),
    ...(changed.length > MOST_COLUMNS_IN_VIEW
      ? [{ ...names, title: "in", content: (/** @type {(string | null)[]} */ cells) => cells[1] && shown(cells[1]) }] : []),
    ...values.filter(({ isHeld }) => !isHeld).sort((a, b) => rank(a) - rank(b)),
  ];
}

/**
 * Without counts, as for each of a load's times, the columns keep their order.
 * @param {Comparison} comparison
 * @param {boolean} hasCounts
 */
export function differences(comparison, hasCounts) {
  return [
    part(() => drawCounts((hasCounts && ifKnown(() => countChanges(comparison.question))) || [])),
    grid({
      route: "changes",
      question: () => ({ ...comparison.question(), "with-old": "true" }),
      whenEmpty: comparison.whenEmpty,
      label: comparison.label,
      fields: (columns) => changeFields(comparison, columns,
        changedColumns(hasCounts ? countChanges(comparison.question) : []).map(({ column }) => String(column))),
    }),
  ];
}
