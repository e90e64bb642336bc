// The snapshot registry, and one snapshot's deliveries and rows.
import { link, parameter, parameters } from "../address.js";
import { askItems } from "../api.js";
import { element, heading, note, row, table } from "../dom.js";
import { grid } from "../grid.js";
import { brief, count, shown } from "../values.js";

/** @typedef {import("../api.js").Item} Item */

/** @param {Item[]} list */
function registry(list) {
  const heads = ["snapshot", "reporting date", "entity", "contract", "rules", "rows as of", "made"];
  return table("Snapshots", heads, list.map((each) => row(
    element("a", { href: link("/snapshots", { snapshot: each.snapshot_id }) }, `Snapshot ${each.snapshot_id}`),
    each.reporting_date, each.entity ?? "all", each.exposure_contract, each.rules,
    shown(brief(each.functional_time)), shown(brief(each.technical_time)))));
}

/** @param {Item[]} parts */
function deliveries(parts) {
  const heads = ["table", "its rows", "from", "entity", "load", "at", "delivery", "contract"];
  return table("Deliveries", heads, parts.map((part) => row(
    part.table, count(part.rows), part.source_table, part.entity,
    part.load && element("a", { href: link("/changes", { table: part.source_table, load: part.load }) }, part.load),
    shown(brief(part.at)), part.delivery, part.contract)));
}

/** @param {Item[]} parts */
function snapshotRows(parts) {
  const names = [...new Set(parts.map((part) => String(part.table)))];
  const chosen = parameter("table") || names[0];
  const { node, search } = grid({
    route: "show",
    question: () => ({ ...parameters("snapshot"), table: chosen }),
    whenEmpty: "The table has no rows in this snapshot.",
  });
  const tabs = names.map((name) => element("a", {
    href: link("/snapshots", { ...parameters("snapshot"), table: name }), "aria-current": name === chosen && "page",
  }, name));
  return [element("h2", {}, "Rows"), element("nav", { class: "tabs", "aria-label": "Tables" }, tabs),
    element("div", { class: "controls" }, search), node];
}

/** @returns {Promise<import("../dom.js").Child[]>} */
export async function snapshots() {
  const id = parameter("snapshot");
  const list = await askItems("snapshots");
  if (!id) {
    return [heading("Snapshots"), list.length > 0 ? registry(list)
      : note("There are no snapshots. `varve snapshot create --date DATE` fixes a report's rows.")];
  }
  const parts = await askItems("snapshots", { snapshot: id });
  return [heading(`Snapshot ${id}`), registry(list.filter((each) => each.snapshot_id === id)),
    element("h2", {}, "Deliveries"), deliveries(parts), ...snapshotRows(parts)];
}
