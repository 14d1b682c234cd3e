// Turns the layouts into SVG.

import { svg } from "dom.js";
import { MARGIN, NODE_HEIGHT, TOGGLE_WIDTH, labelOf } from "labels.js";

const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "paint-order", "font"];

export class Drawing {
  /** The element of each visible node, and the other way round. */
  elements = new Map();
  nodes = new WeakMap();
  /** Each edge's element, with the values that it carries. */
  edges = [];

  /** `heat` has a metric's `totals`, the `greatest` in sight and `amount` for the text, or is null. */
  constructor(root, layouts, heat) {
    Object.assign(this, { layouts, heat });
    this.element = svg("g", this.#contents(root));
  }

  #contents(group) {
    const { boxes, edges } = this.layouts.of(group);
    return [edges.map((edge) => this.#edge(edge)), [...boxes].map((each) => this.#node(...each))];
  }

  #edge({ points, to, values }) {
    if (!points) return null;
    const [start, ...rest] = points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`);
    const goesOn = !to.node || to.portX != null;
    const element = svg(
      values.size > 1 ? "path.edge.bundle" : "path.edge",
      { d: `M${start}C${rest.join(" ")}${goesOn ? "" : arrowhead(points)}` },
      svg(
        "title",
        [...values].slice(0, 8).map(({ name, type }) => `${name}: ${type}  `),
      ),
    );
    this.edges.push({ element, values });
    return element;
  }

  #node(node, { x, y, width, height }) {
    const { title, note, detail } = labelOf(node);
    const kind = node.children ? `group.${node.kind}` : node.op.kind.family;
    const total = this.heat?.totals.get(node);
    const measured = this.heat?.amount(node);
    const indent = node.children ? MARGIN + TOGGLE_WIDTH : MARGIN;
    const element = svg(
      `g.node.${kind}${node.isOpen ? ".open" : ""}`,
      { transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` },
      svg("rect.box", { width, height, rx: 6 }),
      node.isOpen && this.#contents(node),
      svg("text.title", { x: indent, y: 16.5 }, title, svg("tspan.note", { dx: 6 }, note)),
      !node.isOpen && svg("text.detail", { x: MARGIN, y: NODE_HEIGHT - 7 }, measured || detail),
      node.children && toggle(node.isOpen),
    );
    element.style.setProperty("--heat", total ? Math.sqrt(total / this.heat.greatest) : 0);
    this.elements.set(node, element);
    this.nodes.set(element, node);
    return element;
  }

  /** An SVG document that looks the same in any viewer, without the page's style sheet. */
  picture({ width, height }) {
    const copy = this.element.cloneNode(true);
    const copies = copy.querySelectorAll("*");
    this.element.querySelectorAll("*").forEach((element, index) => {
      const style = getComputedStyle(element);
      copies[index].style = PAINT.map((key) => `${key}:${style.getPropertyValue(key)}`).join(";");
    });
    const viewBox = [-MARGIN, -MARGIN, width + 2 * MARGIN, height + 2 * MARGIN].join(" ");
    const style = `background:${getComputedStyle(document.body).backgroundColor}`;
    return new XMLSerializer().serializeToString(svg("svg", { viewBox, style }, copy));
  }
}

function toggle(isOpen) {
  return svg(
    "g.toggle",
    svg("rect", { width: MARGIN + TOGGLE_WIDTH, height: 24 }),
    svg("path", { d: isOpen ? "M9 10l4 4l4 -4" : "M11 8l4 4l-4 4" }),
    svg("title", isOpen ? "Fold" : "Unfold"),
  );
}

function arrowhead(points) {
  const [before, end] = points.slice(-2);
  const angle = Math.atan2(end.y - before.y, end.x - before.x);
  const barb = (turn) =>
    `${end.x - 6 * Math.cos(angle + turn)} ${end.y - 6 * Math.sin(angle + turn)}`;
  return `M${barb(0.5)}L${end.x} ${end.y}L${barb(-0.5)}`;
}
