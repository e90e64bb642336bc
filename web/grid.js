// A result of any size: searched, sorted and paged by the warehouse.
import { link, parameter, parameters, remember } from "./address.js";
import { ask } from "./api.js";
import { textBox } from "./controls.js";
import { element, live, note, table } from "./dom.js";
import { alignment, count, shown } from "./values.js";

/** @typedef {import("./api.js").Rows} Rows */
/** @typedef {import("./api.js").Cell} Cell */
/** @typedef {import("./api.js").Column} Column */
/** @typedef {(changes: Record<string, string | number>) => void} Update */
/**
 * @typedef {object} Source
 * @property {string} route
 * @property {() => import("./address.js").Parameters} question
 * @property {string} whenEmpty
 * @property {(column: Column) => string | null} [title] Null hides the column.
 * @property {(columns: Column[], cells: Cell[], i: number) => HTMLTableCellElement} [cell]
 */

const PAGE_ROWS = 50;

/**
 * @param {Column[]} columns
 * @param {Cell[]} cells
 * @param {number} i
 */
export function plainCell(columns, cells, i) {
  return element("td", { class: alignment(columns[i]) }, shown(cells[i]));
}

/**
 * @param {Column} column
 * @param {string} title
 * @param {number} i
 * @param {Update} update
 */
function sortingHead(column, title, i, update) {
  const isSorted = parameter("sort") === column.name;
  const descends = isSorted && parameter("descending") === "true";
  const button = element("button", { id: `sort-${i}` }, title);
  button.addEventListener("click", () =>
    update({ sort: column.name, descending: isSorted && !descends ? "true" : "" }));
  const order = isSorted && (descends ? "descending" : "ascending");
  return element("th", { scope: "col", class: alignment(column), "aria-sort": order }, button);
}

/**
 * @param {Source} source
 * @param {Rows} page
 * @param {Update} update
 */
function pageTable(source, { columns, rows }, update) {
  const titles = columns.map(source.title ?? ((column) => column.name));
  const visible = [...columns.keys()].filter((i) => titles[i] !== null);
  const cell = source.cell ?? plainCell;
  return table("Rows", visible.map((i) => sortingHead(columns[i], titles[i] ?? "", i, update)),
    rows.slice(0, PAGE_ROWS).map((cells) => element("tr", {}, visible.map((i) => cell(columns, cells, i)))));
}

/**
 * It stays focusable at the end, or the keyboard would lose its place.
 * @param {string} text
 * @param {number | null} offset
 * @param {Update} update
 */
function pageButton(text, offset, update) {
  const button = element("button", { id: text, "aria-disabled": offset === null && "true" }, text);
  button.addEventListener("click", () => offset !== null && update({ offset: offset || "" }));
  return button;
}

/** @param {Source} source */
export function grid(source) {
  const node = element("div");
  const totals = new Map();
  /** @param {import("./address.js").Parameters} question */
  const totalOf = (question) => {
    const key = JSON.stringify(question);
    if (!totals.has(key)) {
      totals.set(key, ask(source.route, { ...question, count: "true" }).then(({ rows }) => rows[0][0]));
    }
    return totals.get(key);
  };
  const redraw = live(node, async () => {
    const question = { ...source.question(), search: parameter("search") };
    const ordered = { ...question, ...parameters("sort", "descending") };
    const page = await ask(source.route, { ...ordered, ...parameters("offset"), limit: PAGE_ROWS + 1 });
    const offset = Number(parameter("offset"));
    if (page.rows.length === 0 && offset === 0) {
      return [note(question.search ? "No row has that text." : source.whenEmpty)];
    }
    const hasMore = page.rows.length > PAGE_ROWS;
    const last = offset + Math.min(page.rows.length, PAGE_ROWS);
    const range = last > offset ? `Rows ${count(offset + 1)}–${count(last)}` : "No rows here";
    const status = element("span", { role: "status" }, range);
    (hasMore || last === offset ? totalOf(question) : Promise.resolve(last))
      .then((/** @type {string} */ total) => status.append(` of ${count(total)}`), () => totals.clear());
    return [
      element("div", { class: "pager" },
        pageButton("Previous", offset > 0 ? Math.max(offset - PAGE_ROWS, 0) : null, update),
        pageButton("Next", hasMore ? last : null, update), status,
        element("a", { href: link(`/api/${source.route}`, { ...ordered, format: "csv" }) }, "Download CSV")),
      pageTable(source, page, update),
    ];
  });
  /** @type {Update} */
  function update(changes) {
    remember({ offset: "", ...changes });
    redraw();
  }
  redraw();
  const search = textBox("Search", "search", "any text", (value) => update({ search: value })).node;
  return { node, search, update };
}
