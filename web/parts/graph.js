// What feeds what, as a graph in columns. Each node stands to the right of all that it reads.

/** @typedef {import("../frame/answers.js").Item} Item */
/** @typedef {{kind: string, name: string, inputs: Node[], readers: Node[]}} Node */

const KINDS_BY_COLUMN = [["source", "files", "query"], ["table"], ["derived"], ["contract", "view"]];

/**
 * @param {Item[]} rows Those of `lineage`.
 * @returns {Node[]}
 */
export function readGraph(rows) {
  /** @type {Map<string, Node>} */
  const nodes = new Map();
  const nodeFor = (/** @type {string} */ kind, /** @type {string} */ name) => {
    const node = nodes.get(`${kind} ${name}`) ?? { kind, name, inputs: [], readers: [] };
    nodes.set(`${kind} ${name}`, node);
    return node;
  };
  for (const { kind, name, input_kind: inputKind, input } of rows) {
    const reader = nodeFor(String(kind), String(name));
    if (input !== null) {
      reader.inputs.push(nodeFor(String(inputKind), input));
      nodeFor(String(inputKind), input).readers.push(reader);
    }
  }
  return [...nodes.values()];
}

/**
 * These, with all that feeds them and all that they feed.
 * @param {Node[]} chosen
 */
export function relatives(chosen) {
  const reach = (/** @type {"inputs" | "readers"} */ way) => {
    const reached = new Set(chosen);
    reached.forEach((node) => node[way].forEach((next) => reached.add(next)));
    return [...reached];
  };
  return [...new Set([...reach("inputs"), ...reach("readers")])];
}

/**
 * @param {Node[]} nodes
 * @returns {Node[][]} Kinds keep their order from left to right, and a chain takes a column for each link.
 */
export function inColumns(nodes) {
  /** @type {Node[][]} */
  const columns = [];
  for (const kinds of KINDS_BY_COLUMN) {
    let waiting = nodes.filter(({ kind }) => kinds.includes(kind));
    while (waiting.length > 0) {
      const unplaced = new Set(waiting);
      const ready = waiting.filter(({ inputs }) => !inputs.some((input) => unplaced.has(input)));
      columns.push(ready.length > 0 ? ready : waiting);
      waiting = ready.length > 0 ? waiting.filter((node) => !ready.includes(node)) : [];
    }
  }
  return columns;
}

/**
 * Puts each node level with the first that it reads, or as far below as it must, so that few lines cross.
 * @param {Node[][]} columns
 * @returns {Map<Node, {column: number, line: number}>}
 */
export function arrange(columns) {
  const places = new Map();
  const level = (/** @type {Node[]} */ others) => Math.min(...others.map((other) => places.get(other)?.line ?? Infinity));
  const stack = (/** @type {Node[]} */ nodes, /** @type {number} */ column, /** @type {"inputs" | "readers"} */ way) => {
    let line = -1;
    for (const node of nodes.toSorted((a, b) => level(a[way]) - level(b[way]) || 0)) {
      line = Math.max(line + 1, Number.isFinite(level(node[way])) ? level(node[way]) : 0);
      places.set(node, { column, line });
    }
  };
  columns.forEach((nodes, column) => stack(nodes, column, "inputs"));
  stack(columns[0] ?? [], 0, "readers");
  return places;
}
