// The graph: which groups are open, what is marked, and what the mouse and keys do to it.

import { html, svg } from "dom.js";
import { Drawing } from "drawing.js";
import { Layouts } from "layout.js";
import { ancestors, resultsOf, visibleNodes } from "model.js";
import { READABLE, Viewport } from "viewport.js";

const MOST_UNFOLDED = 3000; // Nodes that unfolding whole levels may draw.
const OPENING_TRIES = 16;
const OPENING_SCALE = 0.9;
const PAN_STEP = 60;

export class Graph {
  #heat = null;
  #selected = null;
  #values = [];
  #matches = new Set();
  #traces = false;
  #toggledByClick = false;

  /** `select` is called with the node that the user picks, or with null. */
  constructor(frame, model, graphviz, select) {
    Object.assign(this, { model, select, layouts: new Layouts(graphviz), layer: svg("g") });
    this.viewport = new Viewport(frame, this.layer);
    const canvas = svg("svg", this.layer);
    frame.append(canvas);
    canvas.addEventListener("click", (event) => this.#click(event));
    frame.addEventListener("keydown", (event) => this.#key(event));
    new ResizeObserver(() => this.viewport.isFitted && this.fit(READABLE)).observe(frame);
  }

  /** Unfold the largest groups for as long as the whole graph stays readable. */
  open() {
    const { root } = this.model;
    const scale = () => this.viewport.scaleToFit(this.layouts.of(root));
    const tried = new Set();
    while (tried.size < OPENING_TRIES && scale() >= OPENING_SCALE) {
      const folded = [...visibleNodes(root)].filter(
        (x) => x.children && !x.isOpen && !tried.has(x),
      );
      const [largest] = folded.sort((a, b) => b.size - a.size);
      if (!largest) break;
      tried.add(largest);
      this.layouts.setOpen(largest, true);
      if (scale() < OPENING_SCALE) this.layouts.setOpen(largest, false);
    }
    this.#draw();
    this.fit(READABLE);
  }

  /** Show the whole graph or, if that would take less than the `least` scale, its start. */
  fit(least = 0) {
    const { root } = this.model;
    this.viewport.fit(this.layouts.boxOf(root), least);
    if (this.viewport.scaleToFit(this.layouts.of(root)) < least) {
      const first = [...visibleNodes(root)].find((node) => !node.isOpen);
      this.viewport.centre(this.layouts.boxOf(this.#inSight(this.#selected) ?? first));
      this.viewport.closeGapAbove();
    }
    this.viewport.isFitted = true;
  }

  /** Unfold the groups around these nodes, and bring the first into view. */
  reveal(...nodes) {
    const folded = new Set(nodes.flatMap((node) => [...ancestors(node)]).filter((x) => !x.isOpen));
    for (const group of folded) this.layouts.setOpen(group, true);
    if (folded.size) this.#draw();
    const box = this.layouts.boxOf(nodes[0]);
    if (folded.size) this.viewport.centre(box);
    this.viewport.reveal(box);
  }

  /** Fold or unfold a group, which stays where it is on the screen. */
  toggle(group) {
    const before = this.layouts.boxOf(group);
    this.layouts.setOpen(group, !group.isOpen);
    this.#draw();
    const after = this.layouts.boxOf(group);
    const dx = before.x + before.width / 2 - (after.x + after.width / 2);
    this.viewport.pan(dx * this.viewport.scale, (before.y - after.y) * this.viewport.scale);
    this.viewport.reveal(after);
  }

  unfoldLevel() {
    const visible = [...visibleNodes(this.model.root)];
    let count = visible.length;
    for (const node of visible.filter((each) => each.children && !each.isOpen)) {
      if ((count += node.children.length) > MOST_UNFOLDED) break;
      this.layouts.setOpen(node, true);
    }
    this.#draw();
    this.fit(READABLE);
  }

  foldLevel() {
    const open = [...visibleNodes(this.model.root)].filter((node) => node.isOpen);
    const deepest = Math.max(...open.map((node) => node.depth));
    for (const node of open) if (node.depth === deepest) this.layouts.setOpen(node, false);
    this.#draw();
    this.fit(READABLE);
  }

  colourBy(metric) {
    const amount = (node) => this.model.amount(metric, node);
    this.#heat = metric && { amount, totals: this.model.totals(metric) };
    this.#draw();
  }

  /** Outline a node, and the edges into it and out of it. */
  markSelected(node) {
    this.#selected = node;
    const operands = node?.op?.operands ?? node?.inputs ?? [];
    this.#values = node ? [...operands, ...resultsOf(node)].map((x) => x?.start ?? x) : [];
    this.#mark();
  }

  trace(isOn) {
    this.#traces = isOn;
    this.#mark();
  }

  markMatches(nodes) {
    this.#matches = new Set(nodes.flatMap((node) => [node, ...ancestors(node)]));
    this.#mark();
  }

  savePicture() {
    const picture = this.drawing.picture(this.layouts.of(this.model.root));
    const href = URL.createObjectURL(new Blob([picture], { type: "image/svg+xml" }));
    html("a", { href, download: "graph.svg" }).click();
  }

  #draw() {
    const { root } = this.model;
    if (this.#heat) {
      const closed = [...visibleNodes(root)].filter((node) => !node.isOpen);
      this.#heat.greatest = Math.max(...closed.map((node) => this.#heat.totals.get(node) ?? 0));
    }
    this.drawing = new Drawing(root, this.layouts, this.#heat);
    this.layer.replaceChildren(this.drawing.element);
    this.layer.classList.toggle("heat", Boolean(this.#heat));
    this.#mark();
  }

  #mark() {
    if (!this.drawing) return;
    const { elements, edges } = this.drawing;
    const selected = this.#inSight(this.#selected);
    const faults = this.model.findings.filter(({ op }) => op != null);
    const faulty = faults.map(({ op }) => this.#inSight(this.model.nodeOf(this.model.ops[op])));
    const lineage = this.#traces && selected && this.model.lineage(this.#selected);
    for (const [node, { classList }] of elements) {
      classList.toggle("apart", Boolean(lineage) && !lineage.has(node));
      classList.toggle("selected", node === selected);
      classList.toggle("match", this.#matches.has(node) && !node.isOpen);
      classList.toggle("fault", faulty.includes(node));
    }
    for (const { element, values } of edges) {
      element.classList.toggle(
        "selected",
        this.#values.some((value) => values.has(value)),
      );
    }
  }

  /** The node, or the folded group that hides it. */
  #inSight(node) {
    return [node, ...ancestors(node)].find((each) => this.drawing.elements.has(each));
  }

  #click(event) {
    const node = this.drawing.nodes.get(event.target.closest(".node")) ?? null;
    const isOnToggle = Boolean(event.target.closest(".toggle"));
    if (event.detail > 1 && this.#toggledByClick) return; // The graph has moved under the pointer.
    this.#toggledByClick = isOnToggle;
    if (node?.children && (isOnToggle || event.detail === 2)) this.toggle(node);
    this.select(node);
  }

  #step(by) {
    const nodes = [...visibleNodes(this.model.root)];
    const node = nodes[nodes.indexOf(this.#inSight(this.#selected)) + by];
    if (!node) return;
    this.select(node);
    this.reveal(node);
  }

  #key(event) {
    const { viewport } = this;
    const selected = this.#inSight(this.#selected);
    const action = {
      ArrowLeft: () => viewport.pan(PAN_STEP, 0),
      ArrowRight: () => viewport.pan(-PAN_STEP, 0),
      ArrowUp: () => viewport.pan(0, PAN_STEP),
      ArrowDown: () => viewport.pan(0, -PAN_STEP),
      "+": () => viewport.zoom(1.25),
      "=": () => viewport.zoom(1.25),
      "-": () => viewport.zoom(0.8),
      0: () => this.fit(),
      j: () => this.#step(1),
      k: () => this.#step(-1),
      "]": () => this.unfoldLevel(),
      "[": () => this.foldLevel(),
      Enter: () => selected?.children && this.toggle(selected),
      Escape: () => this.select(null),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  }
}
