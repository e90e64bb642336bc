// A table's last deliveries by date. Added and changed rows stand above the axis and removed ones
// below it, an odd delivery has a mark above all bars, and a missing one leaves a gap with a cross.
import { element, shape } from "../frame/dom.js";
import { afterFirst, changesLink, findOdd, size, summary } from "./loads.js";
import { inZone, milliseconds } from "./times.js";
import { counted } from "./values.js";

/** @typedef {import("../frame/answers.js").Item} Item */
/** @typedef {import("../frame/answers.js").Cell} Cell */
/** @typedef {{x: (time: Cell) => number, bar: number, axis: number, height: (rows: Cell) => number, top: number}} Scale */

const WIDTH = 300;
const HEIGHT = 40;
const MARK_ROOM = 9;
const FEWEST_PLACES = 14;

/**
 * @param {Item[]} entries The rows of `status --each` for one table.
 * @param {Item[]} deliveries
 * @returns {Scale}
 */
function scaleFor(entries, deliveries) {
  const times = entries.flatMap((each) => (each.missing_until ? [each.at, each.missing_until] : [each.at])).map(milliseconds);
  const steps = times.slice(1).map((time, i) => time - times[i]).filter((step) => step > 0).sort((a, b) => a - b);
  const step = steps[Math.floor((steps.length - 1) / 2)] ?? 1;
  const last = times[times.length - 1];
  const span = Math.max(last - times[0] + step, FEWEST_PLACES * step);
  const measured = afterFirst(deliveries).length > 0 ? afterFirst(deliveries) : deliveries;
  const above = Math.max(1, ...measured.map((each) => size(each) - Number(each.removed)));
  const below = Math.max(0, ...measured.map((each) => Number(each.removed)));
  const room = HEIGHT - MARK_ROOM - 4;
  const bar = Math.max((0.8 * WIDTH * step) / span, 1);
  return {
    x: (time) => (WIDTH - bar) * (1 - (last - milliseconds(time)) / (span - step)),
    bar,
    axis: MARK_ROOM + 1 + (room * above) / (above + below),
    height: (rows) => (Number(rows) > 0 ? Math.max((room * Math.min(Number(rows), Math.max(above, below))) / (above + below), 1) : 0),
    top: Math.max(above, below),
  };
}

/**
 * @param {string} kind
 * @param {number[][]} boxes Each has x, y, width and height.
 */
function boxPath(kind, boxes) {
  const outlines = boxes.filter((box) => box[3] > 0).map((box) => box.map((each) => Math.round(each * 10) / 10));
  return shape("path", { class: kind, d: outlines.map(([x, y, width, height]) => `M${x} ${y}h${width}v${height}h-${width}z`).join("") });
}

/**
 * @param {Item[]} deliveries
 * @param {Scale} scale
 */
function bars(deliveries, { x, bar, axis, height }) {
  const columns = deliveries.map((each) => ({
    left: x(each.at), added: Math.min(height(each.added), axis - MARK_ROOM), changed: height(each.changed), removed: height(each.removed),
  }));
  return [
    boxPath("delivered", columns.map(({ left }) => [left, axis - 0.6, bar, 1.2])),
    boxPath("added", columns.map(({ left, added }) => [left, axis - added, bar, added])),
    boxPath("changed", columns.map(({ left, added, changed }) => [left, axis - added - changed, bar, changed])),
    boxPath("removed", columns.map(({ left, removed }) => [left, axis + 1, bar, removed])),
  ];
}

/**
 * A cross for each missing delivery, or as many as there is room for.
 * @param {Item} gap
 * @param {Scale} scale
 */
function crosses(gap, { x, bar, axis }) {
  const [from, to] = [x(gap.at), x(gap.missing_until)].map((left) => left + bar / 2);
  const many = Math.min(Number(gap.missing), Math.floor((to - from) / 7) + 1);
  const middles = Array.from({ length: many }, (_, i) => from + (many > 1 ? ((to - from) * i) / (many - 1) : 0));
  return shape("path", { class: "missing", d: middles.map((middle) => `M${middle - 2} ${axis - 2}l4 4m0 -4l-4 4`).join("") });
}

/**
 * @param {Item} delivery
 * @param {Scale} scale
 */
function oddMark(delivery, { x, bar }) {
  return shape("path", { class: "odd", d: `M${x(delivery.at) + bar / 2 - 3.5} 1h7l-3.5 6z` });
}

/**
 * @param {Item} gap
 * @param {Cell} zone
 */
export function describeGap(gap, zone) {
  return gap.missing === "1" ? inZone(gap.at, zone) : `${inZone(gap.at, zone)} to ${inZone(gap.missing_until, zone)}`;
}

/**
 * The list of loads is the way in by keyboard, so these are no tab stops.
 * @param {Item} delivery
 * @param {Scale} scale
 * @param {Cell} zone
 */
function barLink(delivery, { x, bar }, zone) {
  return shape("a", { href: changesLink(delivery), tabindex: -1 },
    shape("title", {}, `${inZone(delivery.at, zone)}: ${summary(delivery)}`),
    shape("rect", { x: x(delivery.at), y: 0, width: bar, height: HEIGHT }));
}

/**
 * @param {Item[]} entries The rows of `status --each` for one table; at least one.
 * @param {Cell} zone
 * @param {boolean} hasLinks
 */
export function chart(entries, zone, hasLinks) {
  const deliveries = entries.filter((each) => each.missing === null);
  const gaps = entries.filter((each) => each.missing !== null);
  const odd = findOdd(deliveries);
  const scale = scaleFor(entries, deliveries);
  const [first, last] = [entries[0].at, entries[entries.length - 1].missing_until ?? entries[entries.length - 1].at]
    .map((time) => inZone(time, zone).split(" ")[0]);
  const told = [`${counted(deliveries.length, "time")} with a delivery, from ${first}`,
    gaps.length > 0 && `missing ${gaps.map((gap) => describeGap(gap, zone)).join(", ")}`,
    odd.length > 0 && `unusual ${odd.map((each) => inZone(each.at, zone)).join(", ")}`].filter(Boolean).join("; ");
  return element("figure", { class: "chart" },
    shape("svg", { viewBox: `-4 0 ${WIDTH + 8} ${HEIGHT}`, role: "img", "aria-label": told },
      !hasLinks && shape("title", {}, told), bars(deliveries, scale), gaps.map((gap) => crosses(gap, scale)),
      odd.map((each) => oddMark(each, scale)), hasLinks && deliveries.map((each) => barLink(each, scale, zone))),
    element("figcaption", { class: "axis" }, element("span", {}, `up to ${counted(scale.top, "row")}`),
      element("span", {}, first === last ? last : `${first} to ${last}`)));
}

export function legend() {
  const box = "M1 1h10v10h-10z";
  const marks = [["added", box, "added"], ["changed", box, "changed"], ["removed", "M0 3h12v1h-12zM1 5h10v7h-10z", "removed, below the line"],
    ["missing", "M2 2l8 8m0 -8l-8 8", "missing"], ["odd", "M1 2h10l-5 9z", "unusual"]];
  return element("ul", { class: "legend" }, marks.map(([kind, d, text]) =>
    element("li", {}, shape("svg", { viewBox: "0 0 12 12", "aria-hidden": "true" }, shape("path", { class: kind, d })), text)));
}
