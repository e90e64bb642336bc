// Object history: a tree of schemas, a definition, and two of its versions side by side.
import { link, parameter, remember } from "../address.js";
import { askItems } from "../api.js";
import { menu } from "../controls.js";
import { element, heading, live, note, row, table } from "../dom.js";
import { brief } from "../values.js";

/** @typedef {import("../api.js").Item} Item */

/** @param {Item} object */
function fullName({ schema, name }) {
  return `${schema}.${name}`;
}

/** @param {Item[]} all */
function tree(all) {
  const schemas = [...new Set(all.map(({ schema }) => schema))];
  return element("nav", { class: "card tree", "aria-label": "Schemas" }, schemas.map((schema) => {
    const members = all.filter((object) => object.schema === schema);
    const isOpen = parameter("name")
      ? members.some((object) => fullName(object) === parameter("name"))
      : !schema?.startsWith("varve_");
    return element("details", { open: isOpen && "" }, element("summary", {}, schema),
      element("ul", {}, members.map((object) => element("li", {},
        element("a", {
          href: link("/objects", { name: fullName(object) }),
          "aria-current": fullName(object) === parameter("name") && "page",
        }, object.name),
        element("span", { class: "quiet" }, ` ${object.change === "dropped" ? "dropped" : object.kind}`)))));
  }));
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
 * @param {Item} version
 * @param {string} other
 */
async function definition(version, other) {
  if (!other) {
    return version.definition
      ? element("div", { class: "scroll", role: "region", tabindex: 0, "aria-label": "Definition" },
        element("pre", {}, version.definition))
      : note("This version has no definition: the object was dropped.");
  }
  const lines = await askItems("objects", { name: parameter("name"), diff: `${other} ${version.version}` });
  return table("Comparison", [`version ${other}`, `version ${version.version}`],
    pairUp(lines).map(({ left, right }) => row(lineCell(left), lineCell(right))), "split lines");
}

async function panel() {
  const versions = (await askItems("objects", { name: parameter("name") })).reverse();
  const chosen = () => versions.find(({ version }) => version === parameter("version")) ?? versions[0];
  const text = element("div");
  const redraw = live(text, async () => [await definition(chosen(), parameter("against"))]);
  const choices = versions.map((each) =>
    ({ value: String(each.version), text: `${each.version} · ${each.change} ${brief(each.recorded_at)}` }));
  /** @param {string} name */
  const choose = (name) => (/** @type {string} */ value) => {
    remember({ [name]: value });
    redraw();
  };
  await redraw();
  return element("section", {}, element("h2", {}, parameter("name")), element("div", { class: "controls" },
    menu("Version", choices, String(chosen().version), choose("version")).node,
    menu("Compare with", [{ value: "", text: "No comparison" }, ...choices], parameter("against"), choose("against")).node),
  text);
}

/** @returns {Promise<import("../dom.js").Child[]>} */
export async function objects() {
  const all = await askItems("objects");
  if (all.length === 0) {
    return [heading("Objects"), note("There are no objects yet. The first `varve load` makes some.")];
  }
  return [heading("Objects"), element("div", { class: "panes" }, tree(all),
    parameter("name") ? await panel() : note("Choose an object to see its definition."))];
}
