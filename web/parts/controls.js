// Inputs. Each shows a value from the address, and tells of a new one; none keeps a state of its own.
import { element } from "../frame/dom.js";

/** @typedef {{value: string, text: string}} Choice */
/** @typedef {(value: string) => void} Listener */

/** @param {Event} event */
function valueOf({ target }) {
  return /** @type {HTMLInputElement} */ (target).value;
}

/**
 * What is typed counts from Enter on, or once anything else is clicked.
 * @param {string} label
 * @param {string} value
 * @param {Listener} onChange
 * @param {{example?: string, list?: string, isLive?: boolean}} [settings] A live one counts at once.
 */
export function textBox(label, value, onChange, { example, list, isLive } = {}) {
  return element("label", {}, label, element("input", {
    type: "search", value, placeholder: example, list,
    onchange: (event) => onChange(valueOf(event)),
    oninput: (event) => (isLive || valueOf(event) === "") && onChange(valueOf(event)),
  }));
}

/**
 * @param {string} label
 * @param {Choice[]} choices
 * @param {string} chosen It need not be among them.
 * @param {Listener} onChange
 */
export function menu(label, choices, chosen, onChange) {
  const all = choices.some(({ value }) => value === chosen) ? choices : [...choices, { value: chosen, text: chosen }];
  return element("label", {}, label,
    element("select", { "aria-label": label, onchange: (event) => onChange(valueOf(event)) },
      all.map(({ value, text }) => element("option", { value, selected: value === chosen }, text))));
}

/**
 * @param {string} label
 * @param {string[]} stops
 * @param {{place: number, caption: string}} shown The stop at or before the value, and what that is called.
 * @param {Listener} onChange
 */
export function slider(label, stops, { place, caption }, onChange) {
  return element("label", { class: "slider" },
    element("span", {}, `${label}: `, element("output", {}, caption)),
    element("input", {
      type: "range", min: 0, max: stops.length - 1, value: Math.max(place, 0),
      "aria-label": label, "aria-valuetext": caption,
      oninput: (event) => onChange(stops[Number(valueOf(event))]),
    }));
}

/** @param {...import("../frame/dom.js").Child} inputs */
export function controls(...inputs) {
  return element("div", { class: "controls" }, inputs);
}
