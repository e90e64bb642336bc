// Each published table's columns and rules, with the versions side by side.
import { askItems } from "../api.js";
import { element, heading, note, row, table } from "../dom.js";
import { shown } from "../values.js";

/** @typedef {import("../api.js").Item} Item */

const TERMS = ["column", "renamed", "from", "map", "derive", "where"];

/** @param {Item} term */
function label({ term, name }) {
  return name === null ? String(term) : `${term} ${name}`;
}

/**
 * @param {Item | undefined} term
 * @param {Item | undefined} before The same in the version before.
 * @param {boolean} isFirst
 * @param {Item} [renaming] What gives this column another name in this version.
 */
function termCell(term, before, isFirst, renaming) {
  if (!term && renaming) {
    return element("td", { class: "changed" }, shown(`now ${renaming.name}`));
  }
  if (!term) {
    return element("td", { class: before && "removed" }, before && "dropped");
  }
  const change = isFirst || before?.value === term.value ? "" : before ? "changed" : "added";
  const text = term.term === "renamed" ? `was ${term.value}` : term.value;
  return element("td", { class: change }, text === null ? "✓" : element("code", {}, shown(text)));
}

/**
 * @param {string} name
 * @param {Item[]} terms
 * @param {string[]} versions
 */
function comparison(name, terms, versions) {
  const labels = new Set(TERMS.flatMap((kind) => terms.filter(({ term }) => term === kind).map(label)));
  const renamings = terms.filter(({ term }) => term === "renamed");
  const rows = [...labels].map((text) => {
    const stated = versions.map((version) => terms.find((term) => term.version === version && label(term) === text));
    return row(shown(text), ...stated.map((term, i) =>
      termCell(term, stated[i - 1]?.term === "renamed" ? undefined : stated[i - 1], i === 0,
        renamings.find(({ version, value }) => version === versions[i] && `column ${value}` === text))));
  });
  return element("section", {}, element("h2", {}, name),
    table(name, ["term", ...versions.map((version) => `version ${version}`)], rows));
}

/** @returns {Promise<import("../dom.js").Child[]>} */
export async function contracts() {
  const terms = await askItems("contracts");
  const versions = [...new Set(terms.map(({ version }) => String(version)))];
  const names = [...new Set(terms.map(({ table: name }) => String(name)))];
  return [heading("Contracts"),
    note(terms.length === 0
      ? "There are no contracts. Add `contracts` to varve.yml, and run `varve apply`."
      : "Each pub_vN schema has its own version's columns, under the latest rules."),
    ...names.map((name) => comparison(name, terms.filter((term) => term.table === name), versions))];
}
