// The morning's look: `status` for every table, what needs attention first, and the last syncs.
import { choose, link, parameter } from "../frame/address.js";
import { askItems, ifKnown } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { chart, legend } from "../parts/chart.js";
import { controls, menu, textBox } from "../parts/controls.js";
import { badge, heading, note, row, scroller, table } from "../parts/layout.js";
import { changesLink, findOdd, summary } from "../parts/loads.js";
import { storedTables } from "../parts/subject.js";
import { inZone, onClock } from "../parts/times.js";
import { count, counted, folded, grouped } from "../parts/values.js";

/** @typedef {import("../frame/answers.js").Item} Item */
/**
 * @typedef {object} Line
 * @property {Item} status
 * @property {string} state That of `status`, or "unusual" for a sound table whose last delivery is odd.
 * @property {Item[]} entries Its deliveries and gaps.
 * @property {import("../parts/subject.js").Table} [stored]
 */

const STATES = ["failed", "refused", "late", "behind", "unusual", "ok"];
const SYNCS = 5;
const MOST_TROUBLES = 3;

function firstSteps() {
  return element("section", { class: "card", "data-explains": "" },
    element("h2", {}, "Nothing has been loaded yet"),
    element("p", {}, "Load an extract, and name the columns that identify a row. Then come back here."),
    scroller("Command", element("pre", {}, "varve load customer monday.csv --key id --at 2024-01-01")));
}

/** @param {Item[]} entries */
function deliveriesAmong(entries) {
  return entries.filter(({ missing }) => missing === null);
}

/** @returns {Line[]} The most urgent first. They do not wait for their charts. */
function readLines() {
  const stored = new Map(storedTables().map((each) => [folded(each.name), each]));
  const statuses = askItems("status");
  const entries = grouped(ifKnown(() => askItems("status", { each: "true" })) ?? [], (entry) => entry.table);
  return statuses.map((status) => {
    const own = entries.get(String(status.table)) ?? [];
    const deliveries = deliveriesAmong(own);
    const isOdd = status.state === "ok" && findOdd(deliveries).includes(deliveries[deliveries.length - 1]);
    return { status, state: isOdd ? "unusual" : String(status.state), entries: own, stored: stored.get(folded(status.table)) };
  }).sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state) || Number(b.status.missing) - Number(a.status.missing));
}

/** @param {string} state */
function stateBadge(state) {
  return badge(state, { failed: "removed", refused: "removed", ok: "" }[state] ?? "changed");
}

/** @param {Line} line */
function lastDelivery({ entries, stored }) {
  const last = deliveriesAmong(entries).at(-1);
  return element("div", {}, last && [
    element("a", { href: changesLink(last) }, inZone(last.at, stored?.zone ?? null)),
    element("div", { class: "quiet" }, [last.source, last.rows && counted(last.rows, "row")].filter(Boolean).join(", ")),
    element("div", { class: "quiet" }, summary(last))]);
}

/** @param {Line} line */
function lineRow(line) {
  const { status, state, entries, stored } = line;
  const zone = stored?.zone ?? null;
  const detail = [status.state === "late" && status.due_at && `was due ${inZone(status.due_at, zone)}`, status.detail];
  return row(
    element("td", { class: "name" },
      stored && status.last_at ? element("a", { href: link("/table", { table: status.table }) }, status.table) : status.table),
    stateBadge(state), lastDelivery(line),
    entries.length > 0 && element("a", { class: "plain", href: link("/loads", { table: status.table }) }, chart(entries, zone, false)),
    element("td", { class: "detail" }, detail.filter(Boolean).join("; ")));
}

/** @param {Line[]} lines */
function verdict(lines) {
  const troubled = lines.filter(({ status }) => status.state !== "ok").length;
  const tallies = [...grouped(lines, ({ state }) => state)].map(([state, each]) => `${count(each.length)} ${state}`);
  return element("p", { class: "verdict" }, element("strong", {}, troubled === 0
    ? `${lines.length === 1 ? "The table is" : `All ${count(lines.length)} tables are`} up to date.`
    : `${count(troubled)} of ${counted(lines.length, "table")} ${troubled === 1 ? "needs" : "need"} attention.`),
  tallies.length > 1 && ` ${tallies.join(", ")}.`);
}

/** @param {Line} line */
function isWanted({ status, state }) {
  const wanted = parameter("state");
  return (wanted === "attention" ? status.state !== "ok" : !wanted || wanted === state) &&
    folded(`${status.table} ${status.detail ?? ""}`).includes(folded(parameter("filter")));
}

/** @param {Line[]} lines */
function tableList(lines) {
  const states = [{ value: "", text: "any" }, { value: "attention", text: "needs attention" },
    ...STATES.map((value) => ({ value, text: value }))];
  const wanted = lines.filter(isWanted);
  return [element("h2", {}, "Tables"),
    controls(textBox("Filter", parameter("filter"), (filter) => choose({ filter }), { example: "name or detail", isLive: true }),
      menu("State", states, parameter("state"), (state) => choose({ state })), legend()),
    wanted.length === 0 ? note("No table matches.")
      : table("Tables", ["table", "state", "last delivery", "by date", "detail"], wanted.map(lineRow), "stacks whole status")];
}

/** @param {Item} trouble */
function troubleItem({ outcome, source, table: name, file, message, hint }) {
  return element("li", {}, stateBadge(String(outcome)), ` ${[name ?? source, file].filter(Boolean).join(", ")}`,
    element("div", { class: "message" }, message), hint && element("div", { class: "message quiet" }, hint));
}

/** @param {Item[]} rows Those of one sync. */
function syncItem(rows) {
  const troubles = rows.filter(({ outcome }) => outcome !== null);
  const tallies = [...grouped(troubles, ({ outcome }) => outcome)].map(([outcome, each]) => `${count(each.length)} ${outcome}`);
  const later = troubles.slice(MOST_TROUBLES);
  return element("li", {}, `${onClock(rows[0].started_at)}: `,
    [rows[0].loads === "0" && troubles.length === 0 ? "nothing new" : counted(rows[0].loads, "load"), ...tallies].join(", "),
    element("ul", {}, troubles.slice(0, MOST_TROUBLES).map(troubleItem)),
    later.length > 0 && element("details", {}, element("summary", {}, `${count(later.length)} more`), element("ul", {}, later.map(troubleItem))));
}

function lastSyncs() {
  const syncs = [...grouped(askItems("syncs", { last: SYNCS }), (each) => each.started_at).values()];
  return syncs.length > 0 && element("section", { class: "card syncs", "aria-label": "Last syncs" },
    element("h2", {}, "Last syncs"), element("ol", {}, syncs.map(syncItem)));
}

/** `status` refuses to call all well where there is neither a warehouse nor a model. */
function morning() {
  const syncs = lastSyncs();
  const lines = storedTables().length > 0 ? readLines() : ifKnown(readLines) ?? [];
  return lines.length === 0 ? [firstSteps()] : [verdict(lines), syncs, ...tableList(lines)];
}

/** @returns {import("../frame/dom.js").Child[]} */
export function overview() {
  return [heading("Overview"), part(morning)];
}
