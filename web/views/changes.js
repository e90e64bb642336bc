// What one load changed, or what differs between two times.
import { parameter, parameters, remember } from "../address.js";
import { askItems } from "../api.js";
import { menu, textBox } from "../controls.js";
import { element, live } from "../dom.js";
import { grid } from "../grid.js";
import { deliveryTimes, describeLoad, isTimed, keyedCell, readSubject, subjectHead } from "../subject.js";
import { count, shown } from "../values.js";

/** @typedef {import("../subject.js").Subject} Subject */

const question = () => parameters("table", "load", "from", "to");

/**
 * The columns are _change, _changed, the new values, and as many old ones.
 * @param {Subject} subject
 * @param {import("../api.js").Column[]} columns
 * @param {import("../api.js").Cell[]} cells
 * @param {number} i
 */
function changeCell(subject, columns, cells, i) {
  if (i === 0) {
    return element("td", {}, element("span", { class: `badge ${cells[0]}` }, cells[0]));
  }
  const old = cells[i + (columns.length - 2) / 2];
  if (cells[0] !== "changed" || old === cells[i]) {
    return keyedCell(subject, columns, cells, i);
  }
  return element("td", {}, element("div", { class: "pair" },
    element("del", {}, shown(old)), "→", element("ins", {}, shown(cells[i]))));
}

async function drawCounts() {
  const counts = await askItems("changes", { ...question(), summary: "true" });
  const byColumn = counts.filter((each) => each.column !== null && each.rows !== "0")
    .sort((a, b) => Number(b.rows) - Number(a.rows));
  return [
    element("ul", { class: "counts", "aria-label": "Keys" }, counts.filter((each) => each.column === null)
      .map((each) => element("li", { class: each.change }, `${count(each.rows)} ${each.change}`))),
    element("ul", { class: "counts", "aria-label": "Changes by column" },
      byColumn.map((each) => element("li", {}, `${each.column}: ${count(each.rows)}`))),
  ];
}

/**
 * @param {Subject} subject
 * @param {(changes: Record<string, string>) => void} update
 */
function chooser(subject, update) {
  const loads = subject.loads.toReversed().map((load) => ({ value: load.load ?? "", text: describeLoad(load) }));
  const times = ["from", "to"].map((name) => {
    const box = textBox(name === "from" ? "Or from" : "To", name, name === "from" ? "the beginning" : "the current rows", (value) => {
      load.input.value = "";
      update({ load: "", [name]: value });
    });
    box.input.setAttribute("list", "times");
    return box;
  });
  const load = menu("Load", [...loads, { value: "", text: "between two times" }], parameter("load"), (value) => {
    times.forEach((box) => (box.input.value = ""));
    update({ load: value, from: "", to: "" });
  });
  load.input.options[loads.length].hidden = true;
  const known = element("datalist", { id: "times" }, deliveryTimes(subject).map(({ value }) => element("option", { value })));
  return [load.node, ...times.map((box) => box.node), known];
}

/** @returns {Promise<import("../dom.js").Child[]>} */
export async function changes() {
  const subject = await readSubject();
  if (!parameter("load") && !parameter("from") && !parameter("to")) {
    remember({ load: subject.loads.findLast(isTimed)?.load ?? "" });
  }
  const rows = grid({
    route: "changes",
    question: () => ({ ...question(), "with-old": "true" }),
    whenEmpty: "Nothing changed.",
    title: ({ name }) => (name === "_change" ? "change" : /^_(changed$|old_)/.test(name) ? null : name),
    cell: (columns, cells, i) => changeCell(subject, columns, cells, i),
  });
  const counts = element("div");
  const redrawCounts = live(counts, drawCounts);
  redrawCounts();
  const controls = chooser(subject, (chosen) => {
    rows.update(chosen);
    redrawCounts();
  });
  return [...subjectHead(subject), element("div", { class: "controls" }, controls, rows.search), counts, rows.node];
}
