// Saves a result as CSV without leaving the page, which tells of a failure.
import { link } from "../frame/address.js";
import { request } from "../frame/answers.js";
import { element } from "../frame/dom.js";
import { failure, redraw } from "../frame/draw.js";

/** @type {Map<string, unknown>} By URL: null while it is being fetched, or why that failed. */
const downloads = new Map();

/** @param {string} url */
async function save(url) {
  const reply = await request(url);
  const name = decodeURIComponent(reply.headers.get("Content-Disposition")?.split("''")[1] ?? "");
  const href = URL.createObjectURL(await reply.blob());
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} url */
async function start(url) {
  downloads.set(url, null);
  redraw();
  await save(url).then(() => downloads.delete(url), (error) => downloads.set(url, error));
  redraw();
}

/**
 * @param {string} route
 * @param {() => import("../frame/address.js").Parameters} question It is read again at the click,
 *   since the rows that are shown may still be those of an earlier one.
 */
export function download(route, question) {
  const url = () => link(`/api/${route}`, { ...question(), format: "csv" });
  const isRunning = downloads.get(url()) === null;
  const error = downloads.get(url());
  const onclick = () => downloads.get(url()) !== null && start(url());
  return {
    button: element("button", { class: "download", "aria-disabled": isRunning && "true", onclick },
      isRunning ? "Preparing the file…" : "Download CSV"),
    trouble: Boolean(error) && failure(error, onclick),
  };
}
