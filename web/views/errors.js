// Rejected rows and failed checks.
import { parameters } from "../frame/address.js";
import { controls } from "../parts/controls.js";
import { grid, plainFields, searchBox } from "../parts/grid.js";
import { subjectHead } from "../parts/subject.js";

/** @returns {import("../frame/dom.js").Child[]} */
export function errors() {
  return [...subjectHead(), controls(searchBox()), grid({
    route: "errors",
    question: () => parameters("table"),
    whenEmpty: "No row was rejected, and no current row fails a check.",
    fields: (columns) => plainFields(columns).map((field) => ({ ...field, title: field.title.slice(1) })),
  })];
}
