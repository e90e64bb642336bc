// A picture of what feeds what: sources, tables, derived tables, views and contracts.
import { choose, link, parameter } from "../frame/address.js";
import { askItems, ifKnown } from "../frame/answers.js";
import { shape } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { controls, textBox } from "../parts/controls.js";
import { arrange, inColumns, readGraph, relatives } from "../parts/graph.js";
import { heading, note, scroller } from "../parts/layout.js";
import { folded } from "../parts/values.js";

/** @typedef {import("../parts/graph.js").Node} Node */
/** @typedef {{column: number, line: number}} Place */

const BOX = { width: 190, height: 40 };
const STEP = { across: 250, down: 50 };
const MARGIN = 12;
const MOST_LETTERS = 23;
/** @type {Record<string, string>} */
const KIND_NAMES = { source: "database", query: "query on a database", derived: "derived table" };

/** @param {Place} place */
function corner({ column, line }) {
  return { x: MARGIN + column * STEP.across, y: MARGIN + line * STEP.down };
}

/** @param {Node} node */
function target({ kind, name }) {
  const [, contract, table] = name.match(/^pub_v(\d+)\.(.*)$/s) ?? [];
  if (kind === "contract") {
    return link("/table", { table, contract });
  }
  if (kind === "view") {
    return link("/objects", { name: `exposed.${name}` });
  }
  return kind === "table" || kind === "derived" ? link("/table", { table: name }) : link("/lineage", { filter: name });
}

/** @param {string} name Its end tells most, as of a path. */
function fitted(name) {
  const letters = [...name];
  return letters.length > MOST_LETTERS ? `…${letters.slice(1 - MOST_LETTERS).join("")}` : name;
}

/**
 * @param {Node} node
 * @param {Place} place
 * @param {string | null | undefined} trouble Its state, unless that is "ok".
 */
function box(node, place, trouble) {
  const { x, y } = corner(place);
  const kind = `${KIND_NAMES[node.kind] ?? node.kind}${trouble ? ` · ${trouble}` : ""}`;
  const inputs = node.inputs.map(({ name }) => name).join(", ");
  return shape("a", { href: target(node), class: `node ${node.kind} ${trouble ? "troubled" : ""}` },
    shape("title", {}, `${node.name}: ${kind}${inputs && `, reads ${inputs}`}`),
    shape("rect", { x, y, ...BOX, rx: node.inputs.length === 0 && node.kind !== "table" ? BOX.height / 2 : 5 }),
    shape("text", { x: x + 14, y: y + 17 }, fitted(node.name)),
    shape("text", { x: x + 14, y: y + 32, class: "kind" }, kind));
}

/**
 * A line that skips columns runs between their boxes, so that it does not seem to end at one.
 * @param {Place} from
 * @param {Place} to
 */
function arrow(from, to) {
  const gap = STEP.across - BOX.width;
  const start = { x: corner(from).x + BOX.width, y: corner(from).y + BOX.height / 2 };
  const end = { x: corner(to).x - 6, y: corner(to).y + BOX.height / 2 };
  const bend = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ toX, /** @type {number} */ toY) =>
    `C${(x + toX) / 2} ${y} ${(x + toX) / 2} ${toY} ${toX} ${toY}`;
  const lane = start.y + STEP.down / 2;
  const course = to.column - from.column > 1
    ? `${bend(start.x, start.y, start.x + gap, lane)}H${end.x - gap}${bend(end.x - gap, lane, end.x, end.y)}`
    : bend(start.x, start.y, end.x, end.y);
  return shape("path", { class: "arrow", d: `M${start.x} ${start.y}${course}m0 -3l6 3l-6 3z` });
}

function picture() {
  const all = readGraph(askItems("lineage"));
  const nodes = relatives(all.filter(({ name }) => folded(name).includes(folded(parameter("filter")))));
  if (nodes.length === 0) {
    return note(all.length === 0 ? "There are no tables yet." : "Nothing has such a name.");
  }
  const troubles = new Map((ifKnown(() => askItems("status")) ?? []).filter(({ state }) => state !== "ok").map((each) => [each.table, each.state]));
  const places = arrange(inColumns(nodes));
  const corners = [...places.values()].map(corner);
  const width = Math.max(...corners.map(({ x }) => x)) + BOX.width + MARGIN;
  const height = Math.max(...corners.map(({ y }) => y)) + BOX.height + MARGIN;
  return scroller("What feeds what", shape("svg", { class: "lineage", width, height },
    shape("g", {}, [...places].flatMap(([node, to]) => node.inputs.flatMap((input) => places.get(input) ?? []).map((from) => arrow(from, to)))),
    [...places].map(([node, place]) => box(node, place, ["table", "derived"].includes(node.kind) ? troubles.get(node.name) : null))));
}

/** @returns {import("../frame/dom.js").Child[]} */
export function lineage() {
  return [heading("Lineage"),
    controls(textBox("Only what feeds or follows", parameter("filter"), (filter) => choose({ filter }), { example: "a name", isLive: true })),
    part(picture)];
}
