// Object history: a tree of schemas, a definition, and two of its versions side by side.
import { choose, link, parameter } from "../frame/address.js";
import { askItems } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { part } from "../frame/draw.js";
import { controls, menu } from "../parts/controls.js";
import { heading, note, row, scroller, table } from "../parts/layout.js";
import { onClock } from "../parts/times.js";
import { grouped } from "../parts/values.js";

/** @typedef {import("../frame/answers.js").Item} Item */

/** @param {Item} object In quotes where a dot would leave it open which is the schema. */
function fullName({ schema, name }) {
  const parts = [String(schema), String(name)];
  return parts.map((text) => (/[."]/.test(parts.join("")) ? `"${text.replaceAll('"', '""')}"` : text)).join(".");
}

/** @param {Item} object */
function isChosen(object) {
  return fullName(object) === parameter("name");
}

/** @param {Item[]} members Of one schema. */
function branch(members) {
  const { schema } = members[0];
  const isOpen = parameter("name") ? members.some(isChosen) : !schema?.startsWith("varve_");
  return element("details", { open: isOpen && "" }, element("summary", {}, schema),
    element("ul", {}, members.map((object) => element("li", {},
      element("a", { href: link("/objects", { name: fullName(object) }), "aria-current": isChosen(object) && "page" }, object.name),
      element("span", { class: "quiet" }, ` ${object.change === "dropped" ? "dropped" : object.kind}`)))));
}

function tree() {
  const all = askItems("objects");
  return all.length === 0 ? note("There are no objects yet. The first `varve load` makes some.")
    : element("nav", { class: "card tree", "aria-label": "Schemas" }, [...grouped(all, ({ schema }) => schema).values()].map(branch));
}

/**
 * Puts each run of removed lines beside the added ones that follow it.
 * @param {Item[]} lines
 */
function pairUp(lines) {
  /** @type {{left?: Item, right?: Item}[]} */
  const pairs = [];
  let unpaired = 0;
  for (const line of lines) {
    if (line.change === "removed") {
      pairs.push({ left: line });
    } else if (line.change === "added") {
      pairs[unpaired] = { ...pairs[unpaired], right: line };
      unpaired++;
    } else {
      unpaired = pairs.push({ left: line, right: line });
    }
  }
  return pairs;
}

/** @param {Item | undefined} line */
function lineCell(line) {
  const mark = { added: "+ ", removed: "− " }[String(line?.change)] ?? "  ";
  return element("td", { class: line?.change }, line && `${mark}${line.text}`);
}

/**
 * @param {string} older Version 0 is empty.
 * @param {string} newer
 */
function linesBetween(older, newer) {
  return askItems("objects", { name: parameter("name"), diff: `${older} ${newer}` });
}

/** @param {string} version */
function definition(version) {
  const lines = linesBetween("0", version).map(({ text }) => text);
  return lines.length === 0 ? note("This version has no definition: the object was dropped.")
    : scroller("Definition", element("pre", {}, lines.join("\n")));
}

/** @param {string[]} versions Whichever was chosen first, the older is on the left. */
function comparison(versions) {
  const [older, newer] = versions.toSorted((a, b) => Number(a) - Number(b));
  return table("Comparison", [`version ${older}`, `version ${newer}`],
    pairUp(linesBetween(older, newer)).map(({ left, right }) => row(lineCell(left), lineCell(right))), "split lines");
}

function panel() {
  const versions = askItems("objects", { name: parameter("name") }).reverse();
  const version = parameter("version") || String(versions[0].version);
  const choices = versions.map((each) =>
    ({ value: String(each.version), text: `${each.version} · ${each.change} ${onClock(each.recorded_at)}` }));
  return [element("h2", {}, fullName(versions[0])),
    controls(menu("Version", choices, version, (value) => choose({ version: value })),
      menu("Compare with", [{ value: "", text: "No comparison" }, ...choices], parameter("against"), (against) => choose({ against }))),
    part(() => (parameter("against") ? comparison([version, parameter("against")]) : definition(version)))];
}

/** @returns {import("../frame/dom.js").Child[]} */
export function objects() {
  return [heading("Objects"), element("div", { class: "panes" },
    parameter("name") ? part(panel) : note("Choose an object to see its definition."), part(tree))];
}
