// Rejected rows and failed checks.
import { parameters } from "../address.js";
import { element } from "../dom.js";
import { grid } from "../grid.js";
import { readSubject, subjectHead } from "../subject.js";

/** @returns {Promise<import("../dom.js").Child[]>} */
export async function errors() {
  const subject = await readSubject();
  const { node, search } = grid({
    route: "errors",
    question: () => parameters("table"),
    whenEmpty: "No row was rejected, and no current row fails a check.",
    title: ({ name }) => name.slice(1),
  });
  return [...subjectHead(subject), element("div", { class: "controls" }, search), node];
}
