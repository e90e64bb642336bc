// Draws the view that the path names. Links between views are ordinary links.
import { live } from "./dom.js";
import { changes } from "./views/changes.js";
import { contracts } from "./views/contracts.js";
import { errors } from "./views/errors.js";
import { key } from "./views/key.js";
import { objects } from "./views/objects.js";
import { overview } from "./views/overview.js";
import { rows } from "./views/rows.js";
import { snapshots } from "./views/snapshots.js";

const views = new Map([
  ["/table", rows], ["/key", key], ["/changes", changes], ["/errors", errors],
  ["/contracts", contracts], ["/snapshots", snapshots], ["/objects", objects],
]);

for (const anchor of document.querySelectorAll("header a")) {
  if (anchor.getAttribute("href") === location.pathname) {
    anchor.setAttribute("aria-current", "page");
  }
}

const draw = live(document.querySelector("main") ?? document.body, views.get(location.pathname) ?? overview);
draw();

// Someone who comes back from running a load sees it. Polling would keep a DuckDB file busy.
let drawnAt = await logText();
addEventListener("focus", async () => {
  const now = await logText();
  if (now !== drawnAt) {
    drawnAt = now;
    draw();
  }
});

function logText() {
  return fetch("/api/log").then((reply) => reply.text(), () => "");
}
