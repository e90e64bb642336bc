// Draws a view: a function of the address and of the warehouse's answers, run again when either changes.
import { Failure, Pending, firstFailure, refresh, retry, serve, waitingTime } from "./answers.js";
import { KEEPS, element, patch } from "./dom.js";

/** @typedef {import("./dom.js").Child} Child */

const PATIENCE_MILLISECONDS = 1500;

/**
 * @param {unknown} error
 * @param {() => void} tryAgain
 */
export function failure(error, tryAgain) {
  return element("div", { class: "failure", role: "alert" },
    element("p", {}, error instanceof Error ? error.message : String(error)),
    error instanceof Failure && error.hint && element("p", { class: "quiet" }, error.hint),
    element("p", {}, element("button", { onclick: tryAgain }, "Try again")));
}

/**
 * A part of a view that waits for its own answers, and shows its own failure. Meanwhile it keeps
 * what it had, dimmed.
 * @param {() => Child | Child[]} draw
 * @param {string} meanwhile What it says while it has nothing yet. With "" it is a side issue, and does
 *   not repeat the failure of the main part.
 */
export function part(draw, meanwhile = "Loading…") {
  try {
    return element("div", {}, draw());
  } catch (error) {
    if (error instanceof Pending) {
      return element("div", { "aria-busy": "true", [KEEPS]: "" }, meanwhile && element("p", { class: "quiet" }, meanwhile));
    }
    if (!(error instanceof Failure)) {
      reportError(error);
    }
    return element("div", {}, meanwhile && failure(error, retry));
  }
}

/** Has the view drawn again, for a change that is neither in the address nor in an answer. */
export function redraw() {
  dispatchEvent(new Event("choose"));
}

function waitingNote() {
  return element("p", { class: "waiting", role: "status", hidden: waitingTime() < PATIENCE_MILLISECONDS && "" },
    "Waiting for the warehouse. A DuckDB file cannot be read while a load or sync writes to it.");
}

/** @param {() => Child[]} view A failure that none of its parts shows stands below it. */
function whole(view) {
  const content = element("div", {}, waitingNote(), view());
  const untold = content.querySelector(".failure, [data-explains]") === null && firstFailure();
  content.append(element("div", {}, untold && failure(untold, retry)));
  return content;
}

/**
 * @param {Element} main
 * @param {() => Child[]} view
 * @param {() => void} afterwards Runs once a drawing is on the page.
 */
export function show(main, view, afterwards) {
  let patience = 0;
  const draw = () => {
    const isFetching = serve(() => patch(main, whole(view)), draw);
    main.toggleAttribute("data-fetching", isFetching);
    afterwards();
    clearTimeout(patience);
    patience = isFetching ? setTimeout(draw, PATIENCE_MILLISECONDS) : 0;
  };
  addEventListener("choose", draw);
  // Someone who comes back from running a command sees it. Polling would keep a DuckDB file busy.
  addEventListener("focus", refresh);
  draw();
}
