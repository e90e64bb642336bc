// Builds elements, and patches the page to look like them. Text only ever becomes a text node, so
// nothing stored can act as markup.

/** @typedef {Node | string | false | null | undefined} Child */
/** @typedef {(event: Event) => void} Handler */
/** @typedef {Record<string, string | number | boolean | null | undefined | Handler>} Attributes */

const HANDLERS = ["onclick", "onchange", "oninput"];
/** Marks a new element whose counterpart keeps what it shows, if it shows anything. */
export const KEEPS = "data-keeps";

/**
 * @param {HTMLElement | SVGElement} node
 * @param {string} name
 * @param {string} value
 */
function setAttribute(node, name, value) {
  if (name === "style") {
    node.style.cssText = value; // which the content policy allows, unlike the attribute
  } else {
    node.setAttribute(name, value);
  }
}

/**
 * An absent child leaves a comment, so that its siblings keep their places.
 * @template {HTMLElement | SVGElement} Made
 * @param {Made} node
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      Reflect.set(node, name, value);
    } else if (value !== false && value !== null && value !== undefined) {
      setAttribute(node, name, String(value));
    }
  }
  children.flat().forEach((child) => node.append(child || document.createComment("")));
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes Those that are false, null or undefined are left out.
 * @param {...(Child | Child[])} children
 */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * The same within a picture.
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...(Child | Child[])} children
 */
export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * What the user has opened or typed stays, until the state says otherwise.
 * @param {HTMLElement | SVGElement} shown
 * @param {HTMLElement | SVGElement} wanted
 */
function patchAttributes(shown, wanted) {
  const hasNewValue = shown.getAttribute("value") !== wanted.getAttribute("value");
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (value === null && name !== "open") {
      shown.removeAttribute(name);
    } else if (value !== null && name !== "open" && value !== shown.getAttribute(name)) {
      setAttribute(shown, name, value);
    }
  }
  if (hasNewValue && shown instanceof HTMLInputElement) {
    shown.value = wanted.getAttribute("value") ?? "";
  }
  HANDLERS.forEach((name) => Reflect.set(shown, name, Reflect.get(wanted, name)));
}

/**
 * @param {Node} node
 * @returns {node is HTMLElement | SVGElement}
 */
function isElement(node) {
  return node instanceof HTMLElement || node instanceof SVGElement;
}

/**
 * @param {ChildNode} shown
 * @param {ChildNode} wanted
 */
function patchNode(shown, wanted) {
  if (shown.nodeName !== wanted.nodeName) {
    shown.replaceWith(wanted);
  } else if (isElement(shown) && isElement(wanted)) {
    const chosen = wanted instanceof HTMLSelectElement && wanted.value;
    patchAttributes(shown, wanted);
    if (!wanted.hasAttribute(KEEPS) || shown.querySelector(":scope > :not(.failure)") === null) {
      patch(shown, wanted);
    }
    if (shown instanceof HTMLSelectElement && chosen !== false && shown.value !== chosen) {
      shown.value = chosen;
    }
  } else if (shown.nodeValue !== wanted.nodeValue) {
    shown.nodeValue = wanted.nodeValue;
  }
}

/**
 * Gives `shown` the content of `wanted`. Its elements stay where they can, and with them the focus,
 * the scroll positions and a click that has begun.
 * @param {Element} shown
 * @param {Element} wanted It is taken apart.
 */
export function patch(shown, wanted) {
  const present = [...shown.childNodes];
  const coming = [...wanted.childNodes];
  coming.forEach((child, i) => (i < present.length ? patchNode(present[i], child) : shown.append(child)));
  present.slice(coming.length).forEach((child) => child.remove());
}
