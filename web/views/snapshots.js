// The snapshot registry, and one snapshot: whether it is still what was reported, how its restated
// form differs and why, and the deliveries that it rests on.
import { link, parameter, parameters } from "../frame/address.js";
import { askItems, ifKnown } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { controls } from "../parts/controls.js";
import { countChanges, differences } from "../parts/differences.js";
import { grid, plainFields, searchBox } from "../parts/grid.js";
import { badge, heading, note, row, table, tabs, warning } from "../parts/layout.js";
import { changesLink, deed, fate, summary } from "../parts/loads.js";
import { storedTable } from "../parts/subject.js";
import { inZone, onClock } from "../parts/times.js";
import { counted, folded, grouped, shown } from "../parts/values.js";

/** @typedef {import("../frame/answers.js").Item} Item */

const MOST_CAUSES = 20;

/** @param {Item} snapshot */
function registryRow(snapshot) {
  const name = `Snapshot ${snapshot.snapshot_id}`;
  const mark = snapshot.dropped_at ? badge("dropped") : snapshot.erased_at && badge("changed by an erasure", "changed");
  return row(snapshot.dropped_at ? name : element("a", { href: link("/snapshots", { snapshot: snapshot.snapshot_id }) }, name),
    snapshot.reporting_date, snapshot.entity ?? "all", snapshot.exposure_contract, snapshot.rules,
    shown(`${snapshot.functional_time}Z`), shown(onClock(snapshot.technical_time)), mark);
}

/** @param {Item[]} list */
function registry(list) {
  return table("Snapshots", ["snapshot", "reporting date", "entity", "contract", "rules", "rows as of", "made", "note"],
    list.map(registryRow), "stacks whole");
}

/** The rows of `snapshot list ID`, by published table. */
function readParts() {
  return grouped(askItems("snapshots", parameters("snapshot")), (each) => each.table);
}

function chosenPart() {
  const parts = [...readParts().values()];
  return parts.find(([{ table: name }]) => folded(name) === folded(parameter("table"))) ?? parts[0];
}

function question() {
  return { ...parameters("snapshot"), table: chosenPart()[0].table };
}

/**
 * The first release kept no record of the snapshots that an erasure changed, and no count of versions.
 * @param {Item} snapshot
 */
function unrecordedErasures(snapshot) {
  const sources = new Set([...readParts().values()].flat().map((each) => each.source_table));
  return askItems("log", { match: "mode=erase" })
    .filter((each) => each.versions === null && Number(each.load) > Number(snapshot.known_at) && sources.has(each.table));
}

/** @param {Item} snapshot */
function erasures(snapshot) {
  const changed = [...readParts().values()].map(([first]) => first).filter((each) => each.erased_at);
  return [
    ...changed.map((each) => warning(`An erasure changed ${each.table} on ${onClock(each.erased_at)}, so its rows are not those ` +
      `that were reported. It had ${counted(each.reported_rows, "row")}, and has ${counted(each.rows, "row")}.`)),
    ...unrecordedErasures(snapshot).map((each) =>
      warning(`Load ${each.load} erased from ${each.table} afterwards, which may have changed these rows.`)),
  ];
}

/** @param {Item} snapshot */
function verdict(snapshot) {
  const findings = askItems("snapshot-findings", parameters("snapshot"), true);
  if (findings.length > 0) {
    const isUnread = findings.every(({ finding }) => finding?.startsWith("it cannot be read"));
    return element("div", { class: "failure", role: "alert" },
      element("p", {}, element("strong", {}, isUnread
        ? "This snapshot could not be verified." : "This snapshot fails verification. Its rows are not those that were reported.")),
      element("ul", {}, findings.map(({ table: name, finding }) => element("li", {}, `${name}: ${finding}`))),
      note("Run `varve verify`. If varve_store or varve_meta was edited by hand, restore a backup."));
  }
  return note(erasures(snapshot).length > 0
    ? "✓ Verified: nothing but the erasure has changed its rows." : "✓ Verified: its rows are those that were reported.");
}

/** @param {Item} cause */
function causeRow(cause) {
  const ended = fate(cause, []);
  return row(element("a", { href: changesLink(cause) }, cause.load), cause.table, shown(deed(cause, [])),
    cause.at && shown(inZone(cause.at, storedTable(cause.table)?.zone ?? null)), summary(cause), ended && badge(ended));
}

function causes() {
  const found = askItems("changes", { ...question(), "by-load": "true", limit: MOST_CAUSES + 1 }, true);
  return [table("Causes", ["load", "table", "what", "for", "in this report", "note"], found.slice(0, MOST_CAUSES).map(causeRow), "stacks whole"),
    found.length > MOST_CAUSES && note(`These are the latest ${MOST_CAUSES}. \`varve changes --snapshot --by-load\` lists all.`)];
}

function differs() {
  return countChanges(question).some(({ rows }) => rows !== "0");
}

/** @param {Item} snapshot */
function restatement(snapshot) {
  const stored = snapshot.exposure_contract === null ? storedTable(question().table) : undefined;
  /** @type {import("../parts/differences.js").Comparison} */
  const comparison = {
    question, label: "Differences", whenEmpty: "Nothing differs.",
    fields: (columns) => plainFields(columns).map((field, i) =>
      ({ ...field, isHeld: stored ? stored.key.map(folded).includes(folded(field.column.name)) : i === 0 })),
  };
  return [...differences(comparison, true), ifKnown(differs) && element("h3", {}, "The loads that caused them"),
    ifKnown(differs) && part(causes, "Looking for them…")];
}

/**
 * @param {string} label
 * @param {string} restated
 */
function side(label, restated) {
  return element("section", {}, element("h3", {}, label),
    grid({ route: "show", question: () => ({ ...question(), restated }), label, prefix: "rows-", whenEmpty: "The table has no rows." }));
}

/** @param {Item[]} sources The number of rows is the published table's, so it stands above them. */
function deliveries(sources) {
  return [note(`${sources[0].table} has ${counted(sources[0].rows, "row")} in all.`),
    table("Deliveries", ["from", "entity", "load", "for", "delivery", "contract"], sources.map((each) => row(
      each.source_table, each.entity,
      each.load ? element("a", { href: link("/changes", { table: each.source_table, load: each.load }) }, each.load) : "none",
      each.at && shown(inZone(each.at, storedTable(each.source_table)?.zone ?? null)), each.delivery, each.contract)))];
}

function oneSnapshot() {
  const names = [...readParts().keys()];
  const [snapshot] = askItems("snapshots").filter((each) => Number(each.snapshot_id) === Number(parameter("snapshot")));
  const head = [registry([snapshot]), part(() => erasures(snapshot)), part(() => verdict(snapshot), "Not verified yet: reading its rows…")];
  if (names.length === 0) {
    return [...head, note("It has no tables.")];
  }
  return [...head,
    tabs("Tables", names.map((name) =>
      ({ text: name, href: link("/snapshots", { ...parameters("snapshot"), table: name }), isCurrent: name === question().table }))),
    controls(searchBox()),
    element("h2", {}, "Differences from its restated form"),
    note("That has the same time, contract and rules, and the rows that are known now."), part(() => restatement(snapshot)),
    element("h2", {}, "Rows"),
    element("div", { class: "sides" }, side("In the snapshot", ""), ifKnown(differs) && side("Restated", "true")),
    element("h2", {}, "Deliveries"), ...deliveries(chosenPart())];
}

function allSnapshots() {
  const list = askItems("snapshots");
  return list.length > 0 ? [registry(list), note("A snapshot is verified when it is opened.")]
    : note("There are no snapshots. `varve snapshot create --date DATE` fixes a report's rows.");
}

/** @returns {import("../frame/dom.js").Child[]} */
export function snapshots() {
  const id = parameter("snapshot");
  return [heading(id ? `Snapshot ${id}` : "Snapshots"), part(id ? oneSnapshot : allSnapshots)];
}
