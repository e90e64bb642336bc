// Builds elements. Text only ever becomes a text node, so nothing stored can act as markup.
import { ApiError } from "./api.js";

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes Those that are false, null or undefined are left out.
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== null && value !== undefined) {
      node.setAttribute(name, String(value));
    }
  }
  fill(node, children.flat());
  return node;
}

/**
 * @param {Element} node
 * @param {Child[]} children
 */
function fill(node, children) {
  node.replaceChildren();
  for (const child of children) {
    if (child) {
      node.append(child);
    }
  }
}

/** @param {unknown} error */
function failure(error) {
  const hint = error instanceof ApiError && error.hint;
  const message = error instanceof Error ? error.message : String(error);
  return element("div", { class: "failure", role: "alert" },
    element("p", {}, message), hint && element("p", { class: "quiet" }, hint));
}

/**
 * Keeps `node` filled with what `draw` gives. Only one drawing runs at a time, so dragging a slider
 * queues up no requests, and the last one always wins.
 * @param {Element} node
 * @param {() => Promise<Child[]>} draw
 * @returns {() => Promise<void>} Draws it again.
 */
export function live(node, draw) {
  let isDrawing = false;
  let isStale = false;
  return async () => {
    isStale = true;
    if (isDrawing) {
      return;
    }
    isDrawing = true;
    node.setAttribute("aria-busy", "true");
    while (isStale) {
      isStale = false;
      const children = await draw().catch((error) => [failure(error)]);
      const focused = node.contains(document.activeElement) && document.activeElement?.id;
      fill(node, children);
      if (focused) {
        document.getElementById(focused)?.focus();
      }
    }
    isDrawing = false;
    node.setAttribute("aria-busy", "false");
  };
}

/**
 * A table that scrolls sideways by itself, also by keyboard.
 * @param {string} label
 * @param {(string | HTMLTableCellElement)[]} heads
 * @param {HTMLTableRowElement[]} rows
 * @param {string} [kind] A class for the table.
 */
export function table(label, heads, rows, kind) {
  const cells = heads.map((head) => typeof head === "string" ? element("th", { scope: "col" }, head) : head);
  return element("div", { class: "scroll", role: "region", tabindex: 0, "aria-label": label },
    element("table", { class: kind },
      element("thead", {}, element("tr", {}, cells)), element("tbody", {}, rows)));
}

/** @param {...Child} cells */
export function row(...cells) {
  return element("tr", {}, cells.map((cell) =>
    cell instanceof HTMLTableCellElement ? cell : element("td", {}, cell)));
}

/** @param {string} text */
export function note(text) {
  return element("p", { class: "quiet" }, text);
}

/** @param {string} text The view's name, which is also the window's. */
export function heading(text) {
  document.title = `${text} · varve`;
  return element("h1", {}, text);
}
