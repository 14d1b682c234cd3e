// Lays out each open group by itself. In its parent's layout it is one box with ports.
//
// So unfolding a group lays out only that group and those around it, whatever the program's size.
// Graphviz sees numbers and sizes, and never a name from the model.

import { NODE_HEIGHT, labelOf } from "labels.js";
import { ancestors } from "model.js";

const POINTS_PER_INCH = 72;
const RANK_GAP = 18;
const PADDING = 10;
const HEADER = 30;
const MOST_PORTS = 12; // More values than these share one port.
const SLOT_WIDTH = 10;
const MOST_SLOTS = 200;

export class Layouts {
  #cache = new Map();

  constructor(graphviz) {
    this.graphviz = graphviz;
  }

  setOpen(group, isOpen) {
    group.isOpen = isOpen;
    for (const outer of ancestors(group)) this.#cache.delete(outer);
  }

  /** The group's size, its children's boxes, its edges, and the x of each of its ports. */
  of(group) {
    if (!this.#cache.has(group)) this.#cache.set(group, this.#layOut(group));
    return this.#cache.get(group);
  }

  /** A visible node's box, in the coordinates of the whole graph. */
  boxOf(node) {
    if (!node.parent) return { x: 0, y: 0, ...this.#sizeOf(node) };
    const [outer, box] = [this.boxOf(node.parent), this.of(node.parent).boxes.get(node)];
    return { ...box, x: outer.x + box.x, y: outer.y + box.y };
  }

  #sizeOf(node) {
    if (!node.isOpen) return { width: labelOf(node).width, height: NODE_HEIGHT };
    const { width, height } = this.of(node);
    return { width, height };
  }

  #layOut(group) {
    const { edges, ports } = this.#edgesOf(group);
    const sizes = group.children.map((child) => this.#sizeOf(child));
    const drawn = this.graphviz(dotText(group, sizes, edges, ports));
    const [, , innerWidth, innerHeight] = drawn.bb.split(",").map(Number);
    // A row of ports takes one gap between ranks, which serves as part of the margin.
    const top = group.parent ? HEADER - (ports.inputs.size ? RANK_GAP : 0) : 0;
    const bottom = !group.parent || ports.outputs.size ? 0 : PADDING;
    const width = group.parent
      ? Math.max(innerWidth + 2 * PADDING, labelOf(group).width)
      : innerWidth;
    const height = top + innerHeight + bottom;
    const point = (text) => {
      const [x, y] = text.split(",").map(Number);
      return { x: x + (width - innerWidth) / 2, y: top + innerHeight - y };
    };
    const centres = new Map(
      (drawn.objects ?? []).map(({ name, pos }) => [name, pos && point(pos)]),
    );
    const boxes = new Map(
      group.children.map((child, index) => {
        const [{ x, y }, size] = [centres.get(`n${index}`), sizes[index]];
        return [child, { x: x - size.width / 2, y: y - size.height / 2, ...size }];
      }),
    );
    const endOf = ({ node, name, portX }, isTail) => {
      if (!node) return { x: centres.get(name).x, y: isTail ? 0 : height };
      const box = boxes.get(node);
      return portX == null ? null : { x: box.x + portX, y: box.y + (isTail ? box.height : 0) };
    };
    for (const { id, pos } of drawn.edges ?? []) {
      const edge = edges[Number(id)];
      edge.points = pos.split(" ").map(point);
      moveEnd(edge.points, 0, 1, endOf(edge.from, true));
      moveEnd(edge.points, -1, -2, endOf(edge.to, false));
    }
    const placed = (names) => new Map([...names].map(([key, name]) => [key, centres.get(name).x]));
    const [inputs, outputs] = [placed(ports.inputs), placed(ports.outputs)];
    return { width, height, boxes, edges, inputs, outputs };
  }

  /** Flows between the same two ends share an edge. */
  #edgesOf(group) {
    const ports = { inputs: new Map(), outputs: new Map() };
    const numbers = new Map(group.children.map((child, index) => [child, index]));
    const endOf = (node, value, ownSide, childSide) => {
      if (!node) {
        const [names, key] = [ports[ownSide], portKey(group[ownSide], value)];
        if (!names.has(key)) names.set(key, `${ownSide}${names.size}`);
        return { name: names.get(key) };
      }
      const index = numbers.get(node);
      const end = { node, index, name: `n${index}` };
      if (!node.isOpen) return end;
      const layout = this.of(node);
      const portX = layout[childSide].get(portKey(node[childSide], value));
      return { ...end, portX, slot: Math.floor((portX / layout.width) * slotsIn(layout)) };
    };
    const edges = new Map();
    for (const flow of group.flows) {
      const from = endOf(flow.from, flow.value, "inputs", "outputs");
      const to = endOf(flow.to, flow.value, "outputs", "inputs");
      const key = [from.name, from.portX, to.name, to.portX].join();
      if (!edges.has(key)) edges.set(key, { from, to, values: new Set() });
      edges.get(key).values.add(flow.value);
    }
    return { edges: [...edges.values()], ports };
  }
}

function portKey(values, value) {
  return values.size <= MOST_PORTS ? value : null;
}

/** Graphviz has ports only on a record's fields, which are of equal width. */
function slotsIn({ width }) {
  return Math.min(Math.ceil(width / SLOT_WIDTH), MOST_SLOTS);
}

function dotText(group, sizes, edges, ports) {
  const inches = (points) => (points / POINTS_PER_INCH).toFixed(4);
  const nodes = sizes.map((size, index) => {
    const slots = () => Array.from({ length: slotsIn(size) }, (_, slot) => `<${slot}>`).join("|");
    const record = group.children[index].isOpen ? `shape=record label="${slots()}"` : "";
    return `n${index} [width=${inches(size.width)} height=${inches(size.height)} ${record}]`;
  });
  const row = (rank, names) =>
    names.size
      ? `{rank=${rank} node [shape=point width=0.01 height=0.01] ${[...names.values()].join(" ")}}`
      : "";
  const end = ({ name, portX, slot }, side) => (portX == null ? name : `${name}:${slot}:${side}`);
  // An edge to the next node pulls harder, which keeps the main path straight beside shortcuts.
  const edge = ({ from, to }, id) =>
    `${end(from, "s")} -> ${end(to, "n")} [id=${id} weight=${to.index - from.index === 1 ? 6 : 1}]`;
  return `digraph {
    ranksep=${inches(RANK_GAP)} nodesep=${inches(14)} nslimit=20
    node [shape=box fixedsize=true label="" margin=0 fontsize=1]
    edge [arrowhead=none]
    ${nodes.join("\n")}
    ${row("source", ports.inputs)} ${row("sink", ports.outputs)}
    ${edges.map(edge).join("\n")}
  }`;
}

/** Put a spline's end exactly on its port, so that it goes on smoothly on the other side. */
function moveEnd(points, end, control, port) {
  if (!port) return;
  points.at(control).x = port.x;
  Object.assign(points.at(end), port);
}
