// A table's rows at any time, as known at any load, as stored or under a contract.
import { choose, parameter, parameters } from "../frame/address.js";
import { askItems, ifKnown } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { controls, menu, slider, textBox } from "../parts/controls.js";
import { grid, plainFields, searchBox } from "../parts/grid.js";
import { note } from "../parts/layout.js";
import { describeLoad } from "../parts/loads.js";
import { keyedFields, latestLoads, storedTable, subject, subjectHead, timesOf } from "../parts/subject.js";
import { asChosen, exact, whenTyped } from "../parts/times.js";
import { count, folded } from "../parts/values.js";

/** @typedef {import("../parts/subject.js").Table} Table */

function isPublished() {
  return Boolean(parameter("contract") || parameter("rules")) || storedTable(parameter("table")) === undefined;
}

/** The contract versions that publish a table of this name. */
function versions() {
  const terms = askItems("contracts").filter(({ table }) => folded(table) === folded(parameter("table")));
  return [...new Set(terms.map(({ version }) => String(version)))];
}

function shownVersion() {
  return isPublished() ? parameter("contract") || (versions().at(-1) ?? "") : "";
}

/** @returns {Table[]} The stored tables that the rows come from. Times are read in the zone of the first. */
function sources() {
  if (!isPublished()) {
    return [subject()];
  }
  const published = folded(`pub_v${shownVersion()}.${parameter("table")}`);
  return askItems("lineage").filter(({ kind, name }) => kind === "contract" && folded(name) === published)
    .flatMap(({ input }) => storedTable(input) ?? []);
}

function zone() {
  return sources()[0]?.zone ?? null;
}

function timeSlider() {
  const samples = sources().map(({ name }) => timesOf(name, parameter("known-at")));
  const times = [...new Set(samples.flat().map(({ at }) => String(at)))].sort();
  const chosen = whenTyped(parameter("at"), zone()) ?? "";
  const total = samples.reduce((sum, sample) => sum + Number(sample.at(-1)?.place ?? 0), 0);
  const label = total > samples.flat().length ? `Time, ${count(times.length)} of ${count(total)}` : "Time";
  return slider(label, [...times.map(exact), ""], parameter("at")
    ? { place: times.findLastIndex((time) => time <= chosen), caption: asChosen(parameter("at"), zone()) }
    : { place: times.length, caption: "current rows" }, (at) => choose({ at }));
}

function knowledgeSlider() {
  const log = sources().flatMap(({ name }) => latestLoads(name)).sort((a, b) => Number(a.load) - Number(b.load));
  const chosen = parameter("known-at");
  const named = log.find(({ load }) => load === chosen);
  return slider("As known at", [...log.map(({ load }) => String(load)), ""], chosen
    ? { place: log.findLastIndex(({ load }) => Number(load) <= Number(chosen)), caption: named ? describeLoad(named, log, zone()) : chosen }
    : { place: log.length, caption: "now" }, (load) => choose({ "known-at": load }));
}

/** Other columns may lack the one that the rows were sorted or matched by. */
function contractMenus() {
  const choices = versions().map((value) => ({ value, text: `contract ${value}` }));
  const stored = storedTable(parameter("table")) ? [{ value: "", text: "stored" }] : [];
  const rules = versions().map((value) => ({ value, text: `of contract ${value}` }));
  return choices.length === 0 ? [] : [
    menu("Shown as", [...stored, ...choices], shownVersion(), (contract) =>
      choose({ contract, rules: contract ? parameter("rules") : "", sort: "", descending: "", match: "" })),
    isPublished() && menu("Rules", [{ value: "", text: "the latest" }, ...rules], parameter("rules"), (value) =>
      choose({ contract: shownVersion(), rules: value })),
  ];
}

function matchNote() {
  return parameter("match") && note(`Only the rows with ${parameter("match")}. `,
    element("button", { onclick: () => choose({ match: "" }) }, "Show all"));
}

/** @returns {import("../frame/dom.js").Child[]} */
export function rows() {
  const viewpoint = parameters("at", "known-at");
  const head = subjectHead();
  const result = grid({
    route: "show",
    question: () => parameters("table", "at", "known-at", "contract", "rules"),
    whenEmpty: "The table had no rows then.",
    fields: (columns) => (isPublished() ? plainFields(columns) : keyedFields(subject(), columns, viewpoint)),
  });
  const shownZone = ifKnown(zone);
  return [...head,
    part(() => controls(timeSlider(), knowledgeSlider()), ""),
    controls(searchBox(),
      textBox(shownZone === undefined ? "Time" : `Time in ${shownZone ?? "UTC"}`, asChosen(parameter("at"), shownZone ?? null),
        (at) => choose({ at }), { example: "2024-01-02 09:00" }),
      ...(ifKnown(contractMenus) ?? [])),
    matchNote(), result];
}
