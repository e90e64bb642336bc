// Shows the view that the path names. Links between views are ordinary links.
import { show } from "./frame/draw.js";
import { holdColumns } from "./parts/layout.js";
import { changes } from "./views/changes.js";
import { contracts } from "./views/contracts.js";
import { errors } from "./views/errors.js";
import { key } from "./views/key.js";
import { lineage } from "./views/lineage.js";
import { loads } from "./views/loads.js";
import { objects } from "./views/objects.js";
import { overview } from "./views/overview.js";
import { rows } from "./views/rows.js";
import { snapshots } from "./views/snapshots.js";

const views = new Map([
  ["/table", rows], ["/key", key], ["/changes", changes], ["/loads", loads], ["/errors", errors],
  ["/lineage", lineage], ["/contracts", contracts], ["/snapshots", snapshots], ["/objects", objects],
]);

for (const anchor of document.querySelectorAll("header a")) {
  if (anchor.getAttribute("href") === location.pathname) {
    anchor.setAttribute("aria-current", "page");
  }
}

show(document.querySelector("main") ?? document.body, views.get(location.pathname) ?? overview, holdColumns);
addEventListener("resize", holdColumns);
