// The plain pieces that views are laid out with.
import { element } from "../frame/dom.js";

/** @typedef {import("../frame/dom.js").Child} Child */

/** @param {string} text The view's name, which is also the window's. */
export function heading(text) {
  document.title = `${text} · varve`;
  return element("h1", {}, text);
}

/** @param {...Child} content */
export function note(...content) {
  return element("p", { class: "quiet" }, content);
}

/** @param {...Child} content What the reader must know before trusting the rest. */
export function warning(...content) {
  return element("p", { class: "warning" }, content);
}

/**
 * @param {string} text
 * @param {string} tone "added", "changed", "removed", or "" for none.
 */
export function badge(text, tone = "") {
  return element("span", { class: `badge ${tone}` }, text);
}

/**
 * @param {string} label
 * @param {{text: string, href: string, isCurrent: boolean}[]} links
 */
export function tabs(label, links) {
  return element("nav", { class: "tabs", "aria-label": label },
    links.map(({ text, href, isCurrent }) => element("a", { href, "aria-current": isCurrent && "page" }, text)));
}

/**
 * Content that scrolls by itself, also by keyboard.
 * @param {string} label
 * @param {...Child} content
 */
export function scroller(label, ...content) {
  return element("div", { class: "scroll", role: "region", tabindex: 0, "aria-label": label }, content);
}

/**
 * Its head stays in view, and so do the leading columns whose heads have the class "held".
 * @param {string} label
 * @param {(string | HTMLTableCellElement)[]} heads
 * @param {HTMLTableRowElement[]} rows
 * @param {string} [kind] Classes for the table. With "stacks", a narrow window shows each row as a block.
 */
export function table(label, heads, rows, kind) {
  const cells = heads.map((head) => (typeof head === "string" ? element("th", { scope: "col" }, head) : head));
  if (kind?.includes("stacks")) {
    rows.forEach((each) => [...each.cells].forEach((cell, i) => (cell.dataset.label = cells[i].textContent ?? "")));
  }
  return scroller(label, element("table", { class: kind },
    element("thead", {}, element("tr", {}, cells)), element("tbody", {}, rows)));
}

/** @param {...Child} cells */
export function row(...cells) {
  return element("tr", {}, cells.map((cell) => (cell instanceof HTMLTableCellElement ? cell : element("td", {}, cell))));
}

/** Pins each table's held columns side by side, as far as they leave half of it to the others. */
export function holdColumns() {
  for (const grid of document.querySelectorAll("table")) {
    const widths = [...grid.querySelectorAll("th.held")].map((head) => head.getBoundingClientRect().width);
    const room = (grid.parentElement?.clientWidth ?? 0) / 2;
    let left = 0;
    for (const [i, width] of widths.entries()) {
      const cells = [...grid.rows].map((each) => each.cells[i]).filter((cell) => cell?.colSpan === 1);
      for (const cell of cells) {
        cell.classList.toggle("pinned", left + width <= room);
        cell.style.left = left + width <= room ? `${left}px` : "";
      }
      left += width;
    }
  }
}
