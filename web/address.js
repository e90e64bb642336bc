// A view's whole state is in its URL.

/** @typedef {Record<string, string | number | string[] | null | undefined>} Parameters */

/**
 * @param {string} path
 * @param {Parameters} parameters Empty ones are left out, except in a list.
 */
export function link(path, parameters = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (Array.isArray(value)) {
      value.forEach((each) => query.append(name, each));
    } else if (value !== null && value !== undefined && value !== "") {
      query.set(name, String(value));
    }
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

/** @param {string} name */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name) ?? "";
}

/**
 * @param {...string} names
 * @returns {Parameters}
 */
export function parameters(...names) {
  return Object.fromEntries(names.map((name) => [name, parameter(name)]));
}

/** @param {Record<string, string | number>} changes An empty value removes the parameter. */
export function remember(changes) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") {
      query.delete(name);
    } else {
      query.set(name, String(value));
    }
  }
  history.replaceState(null, "", `${location.pathname}?${query}`);
}
