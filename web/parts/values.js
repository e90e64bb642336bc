// How values, names and counts are shown.
import { element } from "../frame/dom.js";

/** @typedef {import("../frame/answers.js").Cell} Cell */
/** @typedef {import("../frame/answers.js").Column} Column */

const LETTERS = 56;
const BEGINNING = new RegExp(`^[^\\n]{0,${LETTERS}}`, "u");

/**
 * @param {string} value
 * @param {number} from
 */
function excerpt(value, from = 0) {
  const [piece] = value.slice(from).match(BEGINNING) ?? [""];
  return `${from > 0 ? "…" : ""}${piece}${from + piece.length < value.length ? "…" : ""}`;
}

/**
 * A long value shows an excerpt, and opens on a click.
 * @param {Cell} value
 * @param {number} from Where that starts.
 */
export function shown(value, from = 0) {
  if (value === null || value === "") {
    return element("span", { class: "value null" }, value === null ? "NULL" : "empty");
  }
  return excerpt(value) === value
    ? element("span", { class: "value" }, value)
    : element("details", { class: "value" },
      element("summary", {}, element("span", {}, excerpt(value, from))), element("span", {}, value));
}

/** @param {Cell} value For where it cannot be opened, as in a link. */
export function shortened(value) {
  return value ? element("span", { class: "value" }, excerpt(value)) : shown(value);
}

/**
 * The excerpts of two long values start a little before they part.
 * @param {Cell} old
 * @param {Cell} now
 */
export function shownPair(old, now) {
  let same = 0;
  while (old && now && same < old.length && old[same] === now[same]) {
    same++;
  }
  const alike = old?.slice(0, same) ?? "";
  const from = excerpt(alike) === alike && same < LETTERS - 8 ? 0 : same - (alike.slice(-LETTERS).match(/[^\n]{0,16}$/u)?.[0].length ?? 0);
  return element("div", { class: "pair" }, element("del", {}, shown(old, from)), "→", element("ins", {}, shown(now, from)));
}

/** @param {Column} column */
export function alignment(column) {
  return ["integer", "decimal", "double"].includes(column.type) ? "number" : "";
}

/** @param {Column} column Values are shown as they are stored. */
export function columnTitle({ name, type }) {
  return type === "timestamp" ? `${name} (UTC)` : name;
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

/** @param {Cell} name The form in which the warehouse compares names. */
export function folded(name) {
  return (name ?? "").trim().normalize().toUpperCase().toLowerCase();
}

/**
 * @param {Column[]} columns
 * @param {string} name
 */
export function placeOf(columns, name) {
  return columns.findIndex((column) => folded(column.name) === folded(name));
}

/**
 * @template Member
 * @param {Member[]} members
 * @param {(member: Member) => Cell} keyOf
 * @returns {Map<string, Member[]>} In the order of their first members.
 */
export function grouped(members, keyOf) {
  const groups = new Map();
  for (const member of members) {
    const key = keyOf(member) ?? "";
    (groups.get(key) ?? groups.set(key, []).get(key)).push(member);
  }
  return groups;
}
