// What the warehouse has answered. A view asks as it draws; what is not known yet is fetched, and
// the view drawn again. Every answer is dropped when the warehouse's revision changes.
import { link } from "./address.js";

/** @typedef {string | null} Cell */
/** @typedef {{name: string, type: string}} Column */
/** @typedef {{message: string, hint: Cell}} Notice */
/** @typedef {{columns: Column[], rows: Cell[][], notices?: Notice[]}} Rows */
/** @typedef {Record<string, Cell>} Item */
/** @typedef {import("./address.js").Parameters} Parameters */

export class Pending extends Error {}

export class Failure extends Error {
  /**
   * @param {string} message
   * @param {string} hint
   */
  constructor(message, hint) {
    super(message);
    this.hint = hint;
  }
}

const REVISION = "/api/revision";
/** @type {Map<string, Rows | Failure>} */
const known = new Map();
/** @type {Map<string, boolean>} What the last drawing asked for, and whether that is slow. */
const wanted = new Map();
/** @type {Set<string>} Those of them without which some part cannot be drawn. They are fetched first. */
const needed = new Set();
let isOptional = false;
/** @type {Map<boolean, number>} When each of the server's two lanes got its running request. */
const running = new Map();
let era = 0;
let onAnswer = () => {};

/**
 * Sends a request.
 * @param {string} url
 * @returns {Promise<Response>} Only a successful one.
 */
export async function request(url) {
  const reply = await fetch(url).catch(() => {
    throw new Failure("varve does not answer", "run `varve serve` again");
  });
  if (!reply.ok) {
    const { error, hint } = await reply.json();
    throw new Failure(error, hint);
  }
  return reply;
}

/**
 * @param {string} url
 * @returns {Promise<Rows | Failure>}
 */
function fetchRows(url) {
  return request(url).then((reply) => reply.json())
    .catch((error) => (error instanceof Failure ? error : new Failure("the answer was cut off", "")));
}

/**
 * @param {string} url
 * @param {boolean} isSlow
 */
function recall(url, isSlow) {
  wanted.set(url, isSlow);
  if (!isOptional) {
    needed.add(url);
  }
  const answer = known.get(url) ?? new Pending();
  if (answer instanceof Error) {
    throw answer;
  }
  return answer;
}

/**
 * Throws a Pending until the answer has come, and a Failure if that is the answer.
 * @param {string} route
 * @param {Parameters} parameters
 * @param {boolean} isSlow Whether the server gives it the lane of the downloads.
 */
export function ask(route, parameters = {}, isSlow = false) {
  recall(REVISION, false); // first, or a write in between would go unnoticed
  return recall(link(`/api/${route}`, parameters), isSlow);
}

/**
 * The same as objects, for results whose column names are varve's own.
 * @param {string} route
 * @param {Parameters} parameters
 * @returns {Item[]}
 */
export function askItems(route, parameters = {}, isSlow = false) {
  const { columns, rows } = ask(route, parameters, isSlow);
  return rows.map((cells) => Object.fromEntries(columns.map(({ name }, i) => [name, cells[i]])));
}

/**
 * For what adds to a part, and must not hold it up.
 * @template Value
 * @param {() => Value} get
 * @returns {Value | undefined}
 */
export function ifKnown(get) {
  const wasOptional = isOptional;
  isOptional = true;
  try {
    return get();
  } catch (error) {
    if (error instanceof Pending || error instanceof Failure) {
      return undefined;
    }
    throw error;
  } finally {
    isOptional = wasOptional;
  }
}

/**
 * One request runs in each lane, so dragging a slider queues up none.
 * @param {boolean} isSlow
 */
async function fetchNext(isSlow) {
  const url = [REVISION, ...needed, ...wanted.keys()].find((each) => wanted.get(each) === isSlow && !known.has(each));
  if (url === undefined || running.has(isSlow)) {
    return;
  }
  const askedIn = era;
  running.set(isSlow, Date.now());
  const answer = await fetchRows(url);
  running.delete(isSlow);
  if (askedIn === era) {
    known.set(url, answer);
  }
  onAnswer();
}

/**
 * Runs a drawing, keeps the answers that it asked for, and fetches those that it lacked.
 * @param {() => void} draw
 * @param {() => void} drawAgain
 * @returns {boolean} Whether it lacked any.
 */
export function serve(draw, drawAgain) {
  onAnswer = drawAgain;
  wanted.clear();
  needed.clear();
  draw();
  const isWhole = [...wanted.keys()].every((url) => known.has(url));
  if (isWhole) {
    [...known.keys()].filter((url) => !wanted.has(url)).forEach((url) => known.delete(url));
  }
  fetchNext(false);
  if (!running.has(false)) {
    fetchNext(true); // last, or it would take half of the cores from what can be shown at once
  }
  return !isWhole;
}

/** The first failure among the answers that this drawing has asked for. */
export function firstFailure() {
  return [...wanted.keys()].map((url) => known.get(url)).find((answer) => answer instanceof Failure);
}

/** For how many milliseconds the page's request has gone unanswered. */
export function waitingTime() {
  return Date.now() - (running.get(false) ?? Date.now());
}

/** @param {(url: string, answer: Rows | Failure) => boolean} isStale */
function forget(isStale) {
  [...known].filter(([url, answer]) => isStale(url, answer)).forEach(([url]) => known.delete(url));
  onAnswer();
}

export function retry() {
  forget((_, answer) => answer instanceof Failure);
}

/** Finds out whether the warehouse has changed. What is late also depends on the clock. */
export async function refresh() {
  const revision = await fetchRows(REVISION);
  const hasChanged = JSON.stringify(revision) !== JSON.stringify(known.get(REVISION));
  era += hasChanged ? 1 : 0;
  forget((url, answer) => hasChanged || answer instanceof Failure || url.startsWith("/api/status"));
}
