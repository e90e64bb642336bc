// How times are shown. The routes give them in UTC, and read them in the table's zone unless they
// have an offset. So each is shown in that zone, in a form that means the same when it is typed.

/** @typedef {import("../frame/answers.js").Cell} Cell */

/** @param {Cell} time As a route gives it. */
export function exact(time) {
  return time === null ? "" : `${time.replace(" ", "T")}Z`;
}

/** @param {Cell} time */
export function milliseconds(time) {
  return Date.parse(exact(time));
}

/** @type {Map<string, Intl.DateTimeFormat | null>} */
const formats = new Map();

/** @param {string} zone Null for one that the browser does not know. */
function offsetFormat(zone) {
  if (!formats.has(zone)) {
    try {
      formats.set(zone, new Intl.DateTimeFormat("en-US", { timeZone: zone, timeZoneName: "longOffset" }));
    } catch {
      formats.set(zone, null);
    }
  }
  return formats.get(zone);
}

/**
 * @param {number} instant
 * @param {string} zone
 * @returns {string | null} Such as "+01:00". Null if it is unknown, or no whole number of minutes.
 */
function offsetAt(instant, zone) {
  const found = offsetFormat(zone)?.format(instant).match(/GMT([+-]\d\d:\d\d)?$/);
  return found ? found[1] ?? "+00:00" : null;
}

/**
 * A midnight is shown as its date, and any other time with its offset.
 * @param {Cell} time As a route gives it.
 * @param {Cell} zone The table's; null for UTC.
 */
export function inZone(time, zone) {
  const instant = milliseconds(time);
  if (time === null || Number.isNaN(instant)) {
    return time ?? "";
  }
  const offset = offsetAt(instant, zone ?? "UTC");
  const shift = -Date.parse(`1970-01-01T00:00${offset ?? "Z"}`);
  const [date, clock] = new Date(instant + shift).toISOString().slice(0, -".000Z".length).split("T");
  const precise = `${clock}${time.match(/\.\d+$/)?.[0] ?? ""}`.replace(/:00$/, "");
  return precise === "00:00" && offset !== null ? date : `${date} ${precise}${shift === 0 ? "Z" : offset}`;
}

/** @param {Cell} time One of the warehouse's own clock, such as a sync's start, to the second. */
export function onClock(time) {
  return time === null ? "" : `${time.replace(/\.\d+$/, "")}Z`;
}

/**
 * The same as inZone for a parameter, which is shown as it was typed unless the page has set it.
 * @param {string} text
 * @param {Cell} zone
 */
export function asChosen(text, zone) {
  return /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$/.test(text) ? inZone(text.slice(0, -1).replace("T", " "), zone) : text;
}

/**
 * Where a typed time lies, as a route would give it; null for text that is no time.
 * @param {string} text
 * @param {Cell} zone
 */
export function whenTyped(text, zone) {
  const found = text.trim().match(/^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))? ?(Z|[+-]\d\d:?\d\d)?)?$/i);
  if (!found) {
    return null;
  }
  const [, date, clock = "00:00", digits = "", given] = found;
  const read = (/** @type {string | null} */ offset) => Date.parse(`${date}T${clock}${offset ?? "Z"}`);
  const around = (/** @type {number} */ instant) => offsetAt(instant, zone ?? "UTC");
  if (Number.isNaN(read(given))) {
    return null;
  }
  // Of a reading that the clocks show twice, the first counts.
  const before = around(read("Z") - 864e5);
  const instant = read(given ?? [before, around(read("Z") + 864e5)].find((each) => around(read(each)) === each) ?? before);
  return `${new Date(instant).toISOString().slice(0, -".000Z".length).replace("T", " ")}${`.${digits}`.replace(/\.?0*$/, "")}`;
}
