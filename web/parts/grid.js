// A result of any size: searched, sorted and paged by the warehouse.
import { choose, parameter, parameters } from "../frame/address.js";
import { ask, ifKnown } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { textBox } from "./controls.js";
import { download } from "./download.js";
import { note, table, warning } from "./layout.js";
import { alignment, columnTitle, count, shown } from "./values.js";

/** @typedef {import("../frame/answers.js").Rows} Rows */
/** @typedef {import("../frame/answers.js").Cell} Cell */
/** @typedef {import("../frame/answers.js").Column} Column */
/**
 * @typedef {object} Field One column as it is shown.
 * @property {Column} column
 * @property {string} title
 * @property {boolean} isHeld Whether it stays in view. Such fields come first.
 * @property {(cells: Cell[]) => import("../frame/dom.js").Child} content
 */
/**
 * @typedef {object} Source
 * @property {string} route
 * @property {() => import("../frame/address.js").Parameters} question
 * @property {string} whenEmpty
 * @property {string} [label]
 * @property {string} [prefix] For its order and its page in the address, where a view has several.
 * @property {(columns: Column[], rows: Cell[][]) => Field[]} [fields]
 * @property {() => number} [total] For a view that knows how many rows there are before any search.
 */

const PAGE_ROWS = 50;

/**
 * @param {Column[]} columns
 * @returns {Field[]}
 */
export function plainFields(columns) {
  return columns.map((column, i) => ({ column, title: columnTitle(column), isHeld: false, content: (cells) => shown(cells[i]) }));
}

export function searchBox() {
  return textBox("Search", parameter("search"), (search) => choose({ search }), { example: "any text" });
}

/**
 * @param {Source} source
 * @returns {Record<string, string>}
 */
function place({ prefix = "" }) {
  return Object.fromEntries(["sort", "descending", "offset"].map((name) => [name, parameter(prefix + name)]));
}

/**
 * @param {Source} source
 * @param {Record<string, string | number>} changes
 */
function move({ prefix = "" }, changes) {
  choose(Object.fromEntries(Object.entries(changes).map(([name, value]) => [prefix + name, value])));
}

/**
 * @param {Source} source
 * @param {Field} field
 */
function sortingHead(source, { column, title, isHeld }) {
  const isSorted = place(source).sort === column.name;
  const descends = isSorted && place(source).descending === "true";
  const onclick = () => move(source, { sort: column.name, descending: isSorted && !descends ? "true" : "", offset: "" });
  return element("th", {
    scope: "col", class: `${alignment(column)} ${isHeld ? "held" : ""}`,
    "aria-sort": isSorted && (descends ? "descending" : "ascending"),
  }, element("button", { onclick }, title));
}

/**
 * It stays focusable at the end, or the keyboard would lose its place.
 * @param {Source} source
 * @param {string} text
 * @param {number | null} offset
 */
function pageButton(source, text, offset) {
  const onclick = () => offset !== null && move(source, { offset: offset || "" });
  return element("button", { "aria-disabled": offset === null && "true", onclick }, text);
}

/** @param {Source} source */
function filtered(source) {
  return { ...source.question(), ...parameters("search", "match") };
}

/** @param {Source} source */
function ordered(source) {
  return { ...filtered(source), ...place(source), offset: "" };
}

function isFiltered() {
  return Boolean(parameter("search") || parameter("match"));
}

/** @param {Source} source */
function countRows(source) {
  return source.total && !isFiltered() ? source.total() : ask(source.route, { ...filtered(source), count: "true" }).rows[0][0];
}

/**
 * @param {Source} source
 * @param {number} offset
 * @param {number} found One more than a page, if there is a next.
 */
function pager(source, offset, found) {
  const hasMore = found > PAGE_ROWS;
  const last = offset + Math.min(found, PAGE_ROWS);
  const total = hasMore || found === 0 ? ifKnown(() => countRows(source)) : last;
  const range = found > 0 ? `Rows ${count(offset + 1)}–${count(last)}` : "No rows here";
  return [pageButton(source, "Previous", offset > 0 ? Math.max(offset - PAGE_ROWS, 0) : null),
    pageButton(source, "Next", hasMore ? last : null),
    element("span", { role: "status" }, total === undefined ? range : `${range} of ${count(total)}`)];
}

/**
 * @param {Source} source
 * @param {Rows} page
 */
function pageTable(source, { columns, rows }) {
  const fields = source.fields?.(columns, rows) ?? plainFields(columns);
  return table(source.label ?? "Rows", fields.map((field) => sortingHead(source, field)), rows.slice(0, PAGE_ROWS).map((cells) =>
    element("tr", {}, fields.map(({ column, content }) => element("td", { class: alignment(column) }, content(cells))))));
}

/** @param {Source} source */
function drawPage(source) {
  const page = ask(source.route, { ...ordered(source), ...place(source), limit: PAGE_ROWS + 1 });
  const offset = Number(place(source).offset);
  const notices = (page.notices ?? []).map(({ message }) => warning(`${message[0].toUpperCase()}${message.slice(1)}.`));
  if (page.rows.length === 0 && offset === 0) {
    return [element("div", {}, notices), notices.length === 0 && note(isFiltered() ? "No row matches." : source.whenEmpty)];
  }
  return [element("div", {}, notices), element("div", { class: "pager" }, pager(source, offset, page.rows.length)),
    pageTable(source, page)];
}

/**
 * The button is outside the part that waits, so that a click which ends some typing still meets it.
 * @param {Source} source
 */
export function grid(source) {
  const { button, trouble } = download(source.route, () => ordered(source));
  return element("div", { class: "grid" }, trouble, element("div", {}, button, part(() => drawPage(source))));
}
