// Each published table's columns and rules, with the versions side by side.
import { link } from "../frame/address.js";
import { askItems } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { badge, heading, note, row, table } from "../parts/layout.js";
import { folded, grouped, shown } from "../parts/values.js";

/** @typedef {import("../frame/answers.js").Item} Item */

const TERMS = ["column", "from", "map", "derive", "where"];

/**
 * What became of a term since the version before, in a word.
 * @param {Item | undefined} term
 * @param {Item | undefined} before
 */
function changeOf(term, before) {
  if (!term || !before) {
    return term ? badge("new", "added") : before && badge(before.term === "column" ? "dropped" : "ended", "removed");
  }
  if (term.term === "column") {
    return term.name !== before.name && badge("renamed", "changed");
  }
  return term.value !== before.value && badge("changed", "changed");
}

/**
 * @param {Item[]} stated One column or rule, in the versions that have it.
 * @param {string[]} versions
 */
function termRow(stated, versions) {
  const { term, name } = stated[stated.length - 1];
  const byVersion = versions.map((version) => stated.find((each) => each.version === version));
  return row(element("th", { scope: "row" }, name === null ? term : `${term} ${name}`), ...byVersion.map((each, i) =>
    element("td", {}, each && element("code", {}, shown(each.value ?? each.name)), i > 0 && changeOf(each, byVersion[i - 1]))));
}

/**
 * @param {Item[]} terms Of one table.
 * @param {string[]} all The versions.
 */
function comparison(terms, all) {
  const name = String(terms[terms.length - 1].table);
  const versions = all.slice(all.indexOf(String(terms[0].version)));
  const heads = versions.map((version) => element("th", { scope: "col" }, terms.some((each) => each.version === version)
    ? element("a", { href: link("/table", { table: name, contract: version }), title: "Its rows" }, `version ${version}`)
    : `version ${version}`));
  const rows = TERMS.flatMap((kind) => [...grouped(terms.filter(({ term }) => term === kind), ({ identity }) => identity).values()])
    .flatMap((stated) => (new Set(stated.map(({ version }) => version)).size === stated.length
      ? [stated] : [...grouped(stated, (each) => folded(each.name)).values()])); // one version has it under two names
  return element("section", {}, element("h2", {}, name),
    table(name, ["term", ...heads], rows.map((stated) => termRow(stated, versions)), "stacks whole terms"));
}

function comparisons() {
  const terms = askItems("contracts");
  const versions = [...new Set(terms.map(({ version }) => String(version)))];
  return [note(terms.length === 0
    ? "There are no contracts. Add `contracts` to varve.yml, and run `varve apply`."
    : "Each pub_vN schema has its own version's columns, under the latest rules. A version's name leads to its rows."),
  ...[...grouped(terms, ({ table: name }) => folded(name)).values()].map((each) => comparison(each, versions))];
}

/** @returns {import("../frame/dom.js").Child[]} */
export function contracts() {
  return [heading("Contracts"), part(comparisons)];
}
