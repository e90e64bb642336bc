// The JSON routes; see docs/web.md.
import { link } from "./address.js";

/** @typedef {string | null} Cell */
/** @typedef {{name: string, type: string}} Column */
/** @typedef {{columns: Column[], rows: Cell[][]}} Rows */
/** @typedef {Record<string, Cell>} Item */

export class ApiError extends Error {
  /**
   * @param {string} message
   * @param {string} hint
   */
  constructor(message, hint) {
    super(message);
    this.hint = hint;
  }
}

/**
 * @param {string} route
 * @param {import("./address.js").Parameters} parameters
 * @returns {Promise<Rows>}
 */
export async function ask(route, parameters = {}) {
  const reply = await fetch(link(`/api/${route}`, parameters)).catch(() => {
    throw new ApiError("varve does not answer", "run `varve serve` again, then reload this page");
  });
  const body = await reply.json();
  if (!reply.ok) {
    throw new ApiError(body.error, body.hint);
  }
  return body;
}

/**
 * The same as objects, for results whose column names are varve's own.
 * @param {string} route
 * @param {import("./address.js").Parameters} parameters
 * @returns {Promise<Item[]>}
 */
export async function askItems(route, parameters = {}) {
  const { columns, rows } = await ask(route, parameters);
  return rows.map((cells) => Object.fromEntries(columns.map(({ name }, i) => [name, cells[i]])));
}
