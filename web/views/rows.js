// A table's rows at any time, as known at any load.
import { parameters } from "../address.js";
import { slider, textBox } from "../controls.js";
import { element } from "../dom.js";
import { grid } from "../grid.js";
import { deliveryTimes, describeLoad, keyedCell, readSubject, subjectHead } from "../subject.js";

/** @returns {Promise<import("../dom.js").Child[]>} */
export async function rows() {
  const subject = await readSubject();
  const { node, search, update } = grid({
    route: "show",
    question: () => parameters("table", "at", "known-at"),
    whenEmpty: "The table had no rows then.",
    cell: (columns, cells, i) => keyedCell(subject, columns, cells, i),
  });
  const typed = textBox("Any other time", "at", "2024-01-02T09:00", (at) => {
    time.show(at);
    update({ at });
  });
  const time = slider("Time", "at", [...deliveryTimes(subject), { value: "", text: "current rows" }], (at) => {
    typed.input.value = "";
    update({ at });
  });
  const loads = subject.loads.map((load) => ({ value: load.load ?? "", text: describeLoad(load) }));
  const known = slider("As known at", "known-at", [...loads, { value: "", text: "now" }],
    (load) => update({ "known-at": load }));
  return [...subjectHead(subject), element("div", { class: "controls" }, time.node, known.node),
    element("div", { class: "controls" }, search, typed.node), node];
}
