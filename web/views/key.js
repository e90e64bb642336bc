// One key's versions: a timeline with its gaps, then the values and where each came from.
import { link, parameter, parameters } from "../address.js";
import { ask } from "../api.js";
import { element, note, row, table } from "../dom.js";
import { readSubject, subjectHead } from "../subject.js";
import { alignment, brief, milliseconds, shown } from "../values.js";

/** @typedef {import("../api.js").Cell} Cell */
/** @typedef {import("../api.js").Column} Column */
/** @typedef {{values: Cell[], own: Map<string, Cell>, before?: Cell[]}} Version */
/** @typedef {{from: Cell, to: Cell, version?: Version}} Span A gap has no version. */

/**
 * @param {import("../api.js").Rows} history
 * @param {number} width How many of its columns are the table's own.
 * @returns {Span[]}
 */
function findSpans({ columns, rows }, width) {
  const versions = rows.map((cells, i) => ({
    values: cells.slice(0, width),
    own: new Map(columns.slice(width).map(({ name }, at) => [name, cells[width + at]])),
    before: rows[i - 1],
  }));
  return versions.flatMap((version, i) => {
    const to = version.own.get("_valid_to") ?? null;
    const next = versions[i + 1]?.own.get("_valid_from") ?? null;
    const span = { from: version.own.get("_valid_from") ?? null, to, version };
    return to === null || to === next ? [span] : [span, { from: to, to: next }];
  });
}

/** @param {Span} span */
function period({ from, to }) {
  return to === null ? `since ${brief(from)}` : `from ${brief(from)} to ${brief(to)}`;
}

/**
 * @param {Span[]} spans
 * @param {number} latest The time of the table's last delivery, where an open span is cut off.
 */
function timeline(spans, latest) {
  const start = milliseconds(spans[0].from);
  const whole = Math.max(latest, milliseconds(spans[spans.length - 1].from)) - start || 1;
  const blocks = spans.map((span) => {
    const number = span.version?.own.get("_version");
    const title = `${number ? `Version ${number}` : "Absent"} ${period(span)}`;
    const block = number
      ? element("a", { href: `#version-${number}`, title, "aria-label": title }, number)
      : element("span", { title, role: "img", "aria-label": title });
    const end = span.to === null ? start + whole * 1.05 : milliseconds(span.to);
    block.style.flex = `${(1000 * (end - milliseconds(span.from))) / whole} 1 0`;
    return block;
  });
  return element("div", { class: "card" }, element("div", { class: "timeline" }, blocks),
    element("div", { class: "axis" },
      element("span", {}, brief(spans[0].from)), element("span", {}, "the last delivery")));
}

/**
 * @param {Span} span
 * @param {Column[]} columns
 */
function spanRow(span, columns) {
  if (!span.version) {
    return element("tr", { class: "gap" }, element("td", { colspan: columns.length + 6 }, `Absent ${period(span)}`));
  }
  const { values, own, before } = span.version;
  const changed = columns.filter((_, i) => before !== undefined && before[i] !== values[i]);
  const cells = values.map((value, i) => {
    const isChanged = changed.includes(columns[i]);
    return element("td", { class: `${alignment(columns[i])} ${isChanged ? "changed" : ""}` },
      isChanged ? element("mark", {}, shown(value)) : shown(value));
  });
  const line = own.get("_line");
  const made = row(own.get("_version"), shown(brief(span.from)), span.to ? shown(brief(span.to)) : "open",
    element("a", { href: link("/changes", { ...parameters("table"), load: own.get("_load") }) }, own.get("_load")),
    shown(`${own.get("_source") ?? ""}${line ? `, line ${line}` : ""}`),
    shown(changed.map(({ name }) => name).join(", ")), ...cells);
  made.id = `version-${own.get("_version")}`;
  return made;
}

/** @returns {Promise<import("../dom.js").Child[]>} */
export async function key() {
  const wanted = new URLSearchParams(location.search).getAll("key");
  const [subject, history] = await Promise.all([
    readSubject(), ask("history", { ...parameters("table", "known-at"), key: wanted })]);
  const columns = history.columns.slice(0, history.columns.findIndex(({ name }) => name === "_valid_from"));
  const spans = findSpans(history, columns.length);
  const latest = subject.loads.reduce((time, load) => Math.max(time, milliseconds(load.at) || time), -Infinity);
  return [
    ...subjectHead(subject),
    element("h2", {}, wanted.map((value, i) => `${subject.key[i]} ${value || "NULL"}`).join(", ")),
    parameter("known-at") && note(`As known at ${parameter("known-at")}.`),
    ...(spans.length === 0 ? [note("The table has no version of this key.")] : [
      timeline(spans, latest),
      table("Versions", ["version", "from", "to", "load", "came from", "changed", ...columns.map(({ name }) => name)],
        spans.map((span) => spanRow(span, columns))),
    ]),
  ];
}
