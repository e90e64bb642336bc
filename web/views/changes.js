// What one load changed, or what differs between two times.
import { choose, parameter, parameters } from "../frame/address.js";
import { ifKnown } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { controls, menu, textBox } from "../parts/controls.js";
import { differences } from "../parts/differences.js";
import { searchBox } from "../parts/grid.js";
import { warning } from "../parts/layout.js";
import { deed, describeLoad, hasChanges } from "../parts/loads.js";
import { keyedFields, latestLoads, subject, subjectHead, timesOf } from "../parts/subject.js";
import { asChosen, inZone } from "../parts/times.js";

function isByTime() {
  return Boolean(parameter("from") || parameter("to"));
}

function shownLoad() {
  return isByTime() ? "" : parameter("load") || (latestLoads(parameter("table")).findLast(hasChanges)?.load ?? "");
}

/**
 * @param {string} label
 * @param {string} name
 * @param {string} example
 */
function timeBox(label, name, example) {
  const { zone } = subject();
  return textBox(`${label}, in ${zone ?? "UTC"}`, asChosen(parameter(name), zone),
    (time) => choose({ load: "", each: "", [name]: time }), { example, list: "times" });
}

function chooser() {
  const { name, zone } = subject();
  const log = latestLoads(name);
  const loads = log.filter(hasChanges).reverse().map((load) => ({ value: String(load.load), text: describeLoad(load, log, zone) }));
  const spans = [{ value: "", text: "at its own time" }, { value: "true", text: "at each time" }];
  return controls(
    menu("Load", isByTime() ? [...loads, { value: "", text: "between two times" }] : loads, shownLoad(),
      (load) => choose({ load, from: "", to: "", sort: "", descending: "" })),
    !isByTime() && menu("Its changes", spans, parameter("each"), (each) => choose({ each, sort: "", descending: "" })),
    timeBox("Or from", "from", "the beginning"), timeBox("To", "to", "the current rows"), searchBox(),
    element("datalist", { id: "times" }, (ifKnown(() => timesOf(name)) ?? []).map(({ at }) => element("option", { value: inZone(at, zone) }))));
}

/** An undo and a withdrawn load have changes like any delivery's, so they must say what they are. */
function standing() {
  const log = latestLoads(parameter("table"));
  const load = log.find((each) => each.load === shownLoad());
  if (load?.mode === "undo") {
    return warning(`Load ${load.load} is an ${deed(load, log)}. These are the changes that took it back.`);
  }
  return load?.undone_by && warning(`Load ${load.load} was withdrawn by load ${load.undone_by}. These changes no longer count.`);
}

/** @returns {import("../frame/dom.js").Child[]} */
export function changes() {
  return [...subjectHead(), part(chooser, ""), part(() => [standing(), ...differences({
    question: () => ({ ...parameters("table", "from", "to", "each"), load: shownLoad() }),
    fields: (columns) => keyedFields(subject(), columns, {}),
    whenEmpty: "Nothing changed.",
  }, !parameter("each"))])];
}
