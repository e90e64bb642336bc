// The one source of a view's state: its URL. Controls change it, and everything else reads it.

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

// Browsers limit how often the address bar may change, and a dragged slider goes beyond that.
const SETTLING_MILLISECONDS = 100;
const state = new URLSearchParams(location.search);
let settling = 0;

/** @param {string} name */
export function parameter(name) {
  return state.get(name) ?? "";
}

/** @param {string} name One that is given once for each of its values. */
export function parameterList(name) {
  return state.getAll(name);
}

/**
 * @param {...string} names
 * @returns {Parameters}
 */
export function parameters(...names) {
  return Object.fromEntries(names.map((name) => [name, parameter(name)]));
}

/** @param {string} name */
function isOffset(name) {
  return name.endsWith("offset");
}

function showState() {
  history.replaceState(null, "", state.size > 0 ? `${location.pathname}?${state}` : location.pathname);
}

/**
 * Changes the state, and sends the window the event "choose". Other rows start at their first page.
 * @param {Record<string, string | number>} changes An empty value removes the parameter.
 */
export function choose(changes) {
  if (!Object.keys(changes).some(isOffset)) {
    [...state.keys()].filter(isOffset).forEach((name) => state.delete(name));
  }
  for (const [name, value] of Object.entries(changes)) {
    if (value === "") {
      state.delete(name);
    } else {
      state.set(name, String(value));
    }
  }
  if (settling === 0) {
    showState();
    settling = setTimeout(() => {
      settling = 0;
      showState();
    }, SETTLING_MILLISECONDS);
  }
  dispatchEvent(new Event("choose"));
}
