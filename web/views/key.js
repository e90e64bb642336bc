// One key: its timeline, its values at a time with the rows that they refer to, and all its versions.
import { choose, link, parameter, parameterList, parameters } from "../frame/address.js";
import { ask, ifKnown } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { controls, textBox } from "../parts/controls.js";
import { note, row, table } from "../parts/layout.js";
import { referredLinks, referringLinks } from "../parts/references.js";
import { latestLoads, subject, subjectHead } from "../parts/subject.js";
import { asChosen, exact, inZone, milliseconds, whenTyped } from "../parts/times.js";
import { alignment, columnTitle, folded, shown } from "../parts/values.js";

/** @typedef {import("../frame/answers.js").Cell} Cell */
/** @typedef {import("../frame/answers.js").Column} Column */
/** @typedef {import("../parts/subject.js").Table} Table */
/** @typedef {{values: Cell[], own: Record<string, Cell>, changed: number[]}} Version */
/** @typedef {{from: Cell, to: Cell, version?: Version}} Span A gap has no version. */
/** @typedef {{stored: Table, columns: Column[], spans: Span[]}} History */

/** @returns {History} */
function readHistory() {
  const stored = subject();
  const { columns, rows } = ask("history", { ...parameters("table", "known-at", "null-as"), key: parameterList("key") });
  const width = columns.findIndex(({ name }) => name === "_valid_from");
  const versions = rows.map((cells, i) => ({
    values: cells.slice(0, width),
    own: Object.fromEntries(columns.slice(width).map(({ name }, at) => [name, cells[width + at]])),
    changed: [...Array(width).keys()].filter((at) => i > 0 && rows[i - 1][at] !== cells[at]),
  }));
  const spans = versions.flatMap((version, i) => {
    const span = { from: version.own._valid_from, to: version.own._valid_to, version };
    const next = versions[i + 1]?.own._valid_from ?? null;
    return span.to === null || span.to === next ? [span] : [span, { from: span.to, to: next }];
  });
  return { stored, columns: columns.slice(0, width), spans };
}

/**
 * @param {Span} span
 * @param {Cell} zone
 */
function period({ from, to }, zone) {
  return to === null ? `since ${inZone(from, zone)}` : `from ${inZone(from, zone)} to ${inZone(to, zone)}`;
}

/**
 * @param {Span} span
 * @param {Cell} zone
 */
function spanTitle(span, zone) {
  return `${span.version ? `Version ${span.version.own._version}` : "Absent"} ${period(span, zone)}`;
}

/** @param {History} history The span at the chosen time, or without one the last. */
function chosenSpan({ stored, spans }) {
  const at = whenTyped(parameter("at"), stored.zone);
  return parameter("at") ? spans.findLast(({ from }) => at !== null && String(from) <= at) : spans.at(-1);
}

/** @param {History} history An open span is cut off a little after the table's last delivery. */
function timeline(history) {
  const { stored, spans } = history;
  const start = milliseconds(spans[0].from);
  const times = [spans[spans.length - 1].from, ...(ifKnown(() => latestLoads(stored.name)) ?? []).map(({ at }) => at)];
  const whole = Math.max(...times.map(milliseconds).filter(Number.isFinite)) - start || 1;
  const blocks = spans.map((span) => {
    const end = span.to === null ? start + whole * 1.05 : milliseconds(span.to);
    const title = spanTitle(span, stored.zone);
    return element("button", {
      class: span.version ? "" : "absent", title, "aria-label": title, "aria-pressed": String(span === chosenSpan(history)),
      style: `flex: ${(1000 * (end - milliseconds(span.from))) / whole} 1 0`, onclick: () => choose({ at: exact(span.from) }),
    }, span.version?.own._version);
  });
  return [element("div", { class: "timeline" }, blocks), element("div", { class: "axis" },
    element("span", {}, inZone(spans[0].from, stored.zone)), element("span", {}, "the last delivery"))];
}

/**
 * @param {Version} version
 * @param {number} place
 */
function marked({ values, changed }, place) {
  return changed.includes(place) ? element("mark", {}, shown(values[place])) : shown(values[place]);
}

/** @param {History} history */
function valuesThen(history) {
  const { stored, columns, spans } = history;
  const span = chosenSpan(history);
  if (!span) {
    return note(whenTyped(parameter("at"), stored.zone) === null
      ? "That is not a time. Write it as 2024-01-02 or 2024-01-02 09:00." : `Absent until ${inZone(spans[0].from, stored.zone)}.`);
  }
  const { version } = span;
  const viewpoint = { ...parameters("known-at"), at: parameter("at") && exact(whenTyped(parameter("at"), stored.zone)) };
  const referred = version && referredLinks(stored, columns, version.values, viewpoint);
  return element("section", { "aria-label": "Values" }, element("h3", {}, spanTitle(span, stored.zone)),
    version && element("dl", { class: "values" }, columns.map((column, place) => element("div", {},
      element("dt", {}, columnTitle(column)), element("dd", {}, marked(version, place), referred?.get(place))))),
    referringLinks(stored, columns, spans[0].version?.values ?? [], viewpoint));
}

/**
 * @param {History} history
 * @param {Span} span
 * @param {number[]} places
 */
function spanRow(history, span, places) {
  const { stored, columns } = history;
  const { version } = span;
  if (!version) {
    return element("tr", { class: "gap" }, element("td", { colspan: places.length + 5 }, spanTitle(span, stored.zone)));
  }
  const { _version: number, _load: load, _source: source, _line: line } = version.own;
  const made = row(number, shown(inZone(span.from, stored.zone)), span.to ? shown(inZone(span.to, stored.zone)) : "open",
    ...places.map((place) => element("td", { class: alignment(columns[place]) }, marked(version, place))),
    element("a", { href: link("/changes", { table: stored.name, load }) }, load),
    source && shown(`${source}${line ? `, line ${line}` : ""}`));
  made.classList.toggle("chosen", span === chosenSpan(history));
  return made;
}

/** @param {History} history The columns that ever changed come first, and the key is left out. */
function versionTable(history) {
  const { stored, columns, spans } = history;
  const changed = new Set(spans.flatMap(({ version }) => version?.changed ?? []));
  const places = [...columns.keys()].filter((place) => !stored.key.map(folded).includes(folded(columns[place].name)))
    .sort((a, b) => Number(changed.has(b)) - Number(changed.has(a)));
  const heads = [...["version", "from"].map((text) => element("th", { scope: "col", class: "held" }, text)), "to",
    ...places.map((place) => element("th", { scope: "col", class: alignment(columns[place]) }, columnTitle(columns[place]))),
    "load", "came from"];
  return table("Versions", heads, spans.map((span) => spanRow(history, span, places)));
}

/** @param {Table} stored */
function keyTitle(stored) {
  const words = parameterList("key").map((word) => (word === parameter("null-as") ? "NULL" : word || "empty"));
  return words.map((word, i) => `${stored.key[i]} ${word}`).join(", ");
}

function drawKey() {
  const history = readHistory();
  const { zone } = history.stored;
  const title = [element("h2", {}, keyTitle(history.stored)), parameter("known-at") && note(`As known at ${parameter("known-at")}.`)];
  return history.spans.length === 0 ? [...title, note("The table has no version of this key.")] : [...title,
    element("div", { class: "card" }, timeline(history),
      controls(textBox(`Time in ${zone ?? "UTC"}`, asChosen(parameter("at"), zone), (at) => choose({ at }), { example: "the current rows" })),
      valuesThen(history)),
    element("h2", {}, "Versions"), versionTable(history)];
}

/** @returns {import("../frame/dom.js").Child[]} */
export function key() {
  return [...subjectHead(), part(drawKey)];
}
