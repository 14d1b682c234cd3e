// The program as a tree of nodes, with the values that flow inside each group.
//
// A node is an op, a group, or both: an `if` or a loop. Ops and values are the document's own
// entries, with their indices replaced by references.

import { quantity } from "format.js";

export class Model {
  constructor(content) {
    Object.assign(this, content);
    this.#link();
    this.groups = [];
    this.root = this.#node({ title: content.title, kind: "program", children: content.nodes });
    this.root.isOpen = true;
    for (const op of this.ops) this.#connect(op);
  }

  #link() {
    for (const value of this.values) {
      value.op = this.ops[value.op];
      value.start = this.values[value.start];
      value.users = [];
    }
    this.ops.forEach((op, index) => {
      op.index = index;
      op.kind = this.kinds[op.name];
      op.source = this.sources[op.source];
      op.layer = this.layers[op.layer];
      op.parent = this.ops[op.parent];
      op.operands = op.operands.map((each) => this.values[each]);
      op.results = op.results.map((each) => this.values[each]);
      for (const value of new Set(op.operands)) value?.users.push(op);
    });
  }

  #node(entry, parent) {
    const isGroup = typeof entry === "object";
    const op = this.ops[isGroup ? entry.op : entry];
    const node = { op, parent, depth: parent ? parent.depth + 1 : 0, size: op ? 1 : 0 };
    if (op) op.node = node;
    if (!isGroup) return Object.assign(node, { title: op.name });
    this.groups.push(node);
    Object.assign(node, { title: entry.title, kind: entry.kind, isOpen: false });
    // A flow's `from` or `to` is null where the value enters or leaves the group.
    Object.assign(node, { flows: [], inputs: new Set(), outputs: new Set() });
    node.children = entry.children.map((child) => this.#node(child, node));
    for (const child of node.children) node.size += child.size;
    return node;
  }

  #connect(user) {
    if (!user.node) return;
    for (let value of new Set(user.operands)) {
      while (value?.start) value = value.start;
      let [from, to] = [value?.op.node, user.node];
      if (!from || contains(from, to)) continue;
      while (from.parent !== to.parent) {
        if (from.depth > to.depth) {
          from.parent.flows.push({ from, to: null, value });
          (from = from.parent).outputs.add(value);
        } else {
          to.parent.flows.push({ from: null, to, value });
          (to = to.parent).inputs.add(value);
        }
      }
      from.parent.flows.push({ from, to, value });
    }
  }

  /** A constant has no node of its own, and is shown with its first user. */
  nodeOf(op) {
    while (op && !op.node) op = op.results.flatMap((value) => value.users)[0];
    return op?.node;
  }

  /** The nodes that a node's values come from or go to, however far, and the groups around them. */
  lineage(node) {
    const own = [...opsIn(node)];
    const reach = (next) => {
      const reached = new Set(own);
      for (const op of reached) for (const other of next(op)) if (other) reached.add(other);
      return [...reached];
    };
    const inner = (op) => (op.node?.children ? [...opsIn(op.node)] : []);
    const before = reach((op) => [...op.operands.map((x) => (x?.start ?? x)?.op), ...inner(op)]);
    const after = reach((op) => [...op.results.flatMap((x) => x.users), op.parent, ...inner(op)]);
    const nodes = [...before, ...after].map((op) => op.node).filter(Boolean);
    return new Set(nodes.flatMap((each) => [each, ...ancestors(each)]));
  }

  /** The other layers that consist of the same ops, with the same attributes, in the same order. */
  twinsOf(group) {
    const outline = (each) => [...opsIn(each)].map((op) => op.name + op.notable).join();
    const own = outline(group);
    const others = this.groups.filter(
      (x) => x !== group && x.kind === "layer" && x.size === group.size,
    );
    return others.filter((other) => outline(other) === own);
  }

  /** The metric's number for each node: the sum or the greatest over the ops in it. */
  totals(metric) {
    if (metric.totals) return metric.totals;
    const combine = metric.combine === "sum" ? (a, b) => a + b : Math.max;
    const totals = (metric.totals = new Map());
    metric.values.forEach((x, index) => {
      for (const node of x == null ? [] : this.#nodesAround(index)) {
        totals.set(node, totals.has(node) ? combine(totals.get(node), x) : x);
      }
    });
    return totals;
  }

  /** A node's total as text. It is a lower bound if a part depends on a size that is open. */
  amount(metric, node) {
    metric.incomplete ??= new Set(metric.unknown?.flatMap((index) => this.#nodesAround(index)));
    const total = this.totals(metric).get(node);
    const text = total == null ? "" : quantity(total, metric.unit);
    if (!metric.incomplete.has(node)) return metric.isCost && !total ? "" : text;
    return total ? `≥ ${text}` : "?";
  }

  #nodesAround(index) {
    const node = this.nodeOf(this.ops[index]);
    return node ? [node, ...ancestors(node)] : [];
  }
}

export function* ancestors(node) {
  while ((node = node?.parent)) yield node;
}

function contains(outer, node) {
  while (node.depth > outer.depth) node = node.parent;
  return node === outer;
}

/** The nodes that are drawn, in the program's order. */
export function* visibleNodes(group) {
  for (const child of group.children) {
    yield child;
    if (child.isOpen) yield* visibleNodes(child);
  }
}

export function* opsIn(node) {
  if (node.op) yield node.op;
  for (const child of node.children ?? []) yield* opsIn(child);
}

export function firstOp(node) {
  return opsIn(node).next().value;
}

/** The values that stand for a node: those that it gives, or those that an output takes. */
export function resultsOf(node) {
  if (!node.op) return [...node.outputs];
  const results = node.op.results.filter((value) => value.type);
  const givesAny = results.length && node.op.kind.family !== "output";
  return givesAny ? results : node.op.operands.filter(Boolean);
}
