// Inputs that each stand for one parameter of the URL.
import { parameter } from "./address.js";
import { element } from "./dom.js";

/** @typedef {{value: string, text: string}} Choice */
/** @typedef {(value: string) => void} Listener */

/**
 * @param {string} label
 * @param {string} name
 * @param {string} example
 * @param {Listener} onChange
 */
export function textBox(label, name, example, onChange) {
  const input = element("input", { name, type: "search", value: parameter(name), placeholder: example });
  input.addEventListener("change", () => onChange(input.value));
  input.addEventListener("input", () => input.value === "" && onChange(""));
  return { input, node: element("label", {}, label, input) };
}

/**
 * @param {string} label
 * @param {Choice[]} choices
 * @param {string} chosen
 * @param {Listener} onChange
 */
export function menu(label, choices, chosen, onChange) {
  const input = element("select", { "aria-label": label },
    choices.map(({ value, text }) => element("option", { value, selected: value === chosen }, text)));
  input.addEventListener("change", () => onChange(input.value));
  return { input, node: element("label", {}, label, input) };
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Choice[]} stops
 * @param {Listener} onChange
 */
export function slider(label, name, stops, onChange) {
  const input = element("input", { type: "range", min: 0, max: stops.length - 1, "aria-label": label });
  const caption = element("output");
  /** @param {string} value It need not be a stop. */
  const show = (value) => {
    const stop = stops.findIndex((each) => each.value === value);
    const before = stops.filter((each) => each.value !== "" &&
      each.value.localeCompare(value, "en", { numeric: true }) <= 0).length - 1;
    input.valueAsNumber = stop >= 0 ? stop : Math.max(before, 0);
    caption.value = stops[stop]?.text ?? value;
    input.setAttribute("aria-valuetext", caption.value);
  };
  input.addEventListener("input", () => {
    const { value } = stops[input.valueAsNumber];
    show(value);
    onChange(value);
  });
  show(parameter(name));
  return { show, node: element("label", { class: "slider" }, element("span", {}, `${label}: `, caption), input) };
}
