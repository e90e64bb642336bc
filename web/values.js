// How values, counts and times are shown.
import { element } from "./dom.js";

/** @typedef {import("./api.js").Cell} Cell */

/** @param {Cell} value */
export function shown(value) {
  return value === null
    ? element("span", { class: "value null" }, "NULL")
    : element("span", { class: "value" }, value);
}

/** @param {import("./api.js").Column} column */
export function alignment(column) {
  return ["integer", "decimal", "double"].includes(column.type) ? "number" : "";
}

/** @param {Cell | number} number */
export function count(number) {
  return Number(number).toLocaleString("en-US");
}

/**
 * @param {Cell | number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${count(number)} ${noun}${Number(number) === 1 ? "" : "s"}`;
}

/** @param {Cell} time A midnight is shown as its date, and the clock to the second. */
export function brief(time) {
  return (time ?? "").replace(/\.\d+$/, "").replace(" 00:00:00", "");
}

/** @param {Cell} time Marks it as UTC, or it would be read in the table's own zone. */
export function exact(time) {
  return time === null ? "" : `${time.replace(" ", "T")}Z`;
}

/** @param {Cell} time */
export function milliseconds(time) {
  return Date.parse(exact(time));
}
