// The details of the selected op or group, or of the whole program.

import { html, separated, svg } from "dom.js";
import { counted, number } from "format.js";
import { ancestors } from "model.js";

const MOST_LISTED = 40;

export class Panel {
  /** `select` is called with an op or a group, or with null for the whole program. */
  constructor(frame, model, select) {
    Object.assign(this, { frame, model, select });
  }

  showProgram() {
    const { title, headline, findings, ops, root, sizes, passes } = this.model;
    const boundary = (family, values) =>
      limited(
        ops.filter((op) => op.kind.family === family),
        (op) => html("div", this.#link(op, op.label), " ", html("span.type", op[values][0]?.type)),
      );
    this.#show(
      html("h2", title),
      html("p", headline),
      findings.map(({ text, op }) =>
        op == null ? html("p", text) : html("p.fault", this.#link(ops[op], text)),
      ),
      section(
        "Passes",
        passes.map((pass) => this.#pass(pass)),
      ),
      section("Inputs", boundary("input", "results")),
      section("Outputs", boundary("output", "operands")),
      section("Cost by layer", this.#costs(root)),
      section(
        "Open sizes",
        limited(sizes, (size) => this.#size(size)),
      ),
    );
  }

  showGroup(group) {
    this.#show(
      this.#trail(group),
      html("h2", group.title),
      html("p", counted(group.size, "op"), this.#measures(group)),
      section(
        "Gives",
        limited([...group.outputs], (value) => this.#value(value)),
      ),
      section(
        "Takes",
        limited([...group.inputs], (value) => this.#value(value)),
      ),
      section("Cost by layer", this.#costs(group)),
      section(
        "Layers with the same ops",
        limited(this.model.twinsOf(group), (twin) => html("div", this.#path(twin))),
      ),
    );
  }

  showOp(op) {
    const { kind, source } = op;
    const named = (values, names) =>
      limited(
        values.map((value, index) => [value, names[index]]).filter(([value]) => value?.type),
        ([value, name]) => this.#value(value, name),
      );
    const users = [...new Set(op.results.flatMap((value) => value.users))];
    const symbols = new Set(
      op.results.flatMap(({ type }) => type?.match(/[\p{L}_][\p{L}\w]*/gu) ?? []),
    );
    const isAbout = (size) =>
      symbols.has(size.name) || size.constraints.some((each) => each.op === op.index);
    this.#show(
      this.#trail(this.model.nodeOf(op)),
      html("h2", op.name, " ", html("span.faint", op.label ?? op.layer.at(-1))),
      html("p", kind.summary, op.node && this.#measures(op.node)),
      source && html("p.code", source[1], html("div.faint", source[0])),
      section("Results", named(op.results, kind.results)),
      section("Operands", named(op.operands, kind.operands)),
      section("Attributes", table("attributes", op.attributes)),
      section(
        "Used by",
        limited(users, (user) => html("div", this.#opLink(user))),
      ),
      section(
        "Open sizes",
        this.model.sizes.filter(isAbout).map((size) => this.#size(size)),
      ),
    );
  }

  #show(...parts) {
    this.frame.replaceChildren(html("div", parts));
    this.frame.scrollTop = 0;
  }

  #link(item, text) {
    return html("button.link", { onclick: () => this.select(item) }, text);
  }

  #opLink(op) {
    const name = [op.results[0]?.name, op.name, op.label].filter(Boolean).join(" ");
    return [this.#link(op, name), op.source && [" ", html("span.faint", op.source[0])]];
  }

  /** Links to a group and those around it, from the outermost inward. */
  #path(group) {
    const groups = [group, ...ancestors(group)].filter((each) => each?.parent).reverse();
    return separated(
      groups.map((each) => this.#link(each.op ?? each, each.title)),
      " › ",
    );
  }

  #trail(node) {
    const outer = this.#path(node?.parent);
    return html("nav", this.#link(null, "Program"), outer.length > 0 && [" › ", outer]);
  }

  #measures(node) {
    const amounts = this.model.metrics.map((metric) => [
      metric.name,
      this.model.amount(metric, node),
    ]);
    const parts = amounts.filter(([, amount]) => amount).map((part) => part.join(": "));
    return html("div.faint", parts.join(" · "));
  }

  #costs(group) {
    const metrics = this.model.metrics.filter(({ isCost }) => isCost);
    const amounts = (node) => metrics.map((metric) => this.model.amount(metric, node));
    const rows = group.children
      .filter((node) => node.op?.kind.family !== "input" && amounts(node).some(Boolean))
      .map((node) => [this.#link(node.op ?? node, node.op?.label ?? node.title), ...amounts(node)]);
    const note =
      rows.length > 0 && this.model.example && html("div.faint", `For ${this.model.example}`);
    return [note, table("costs", rows, ["", ...metrics.map(({ name }) => name)])];
  }

  #value(value, role) {
    const { name, type, shape, op, statistics, elements, picture, gap } = value;
    const maker = [name, op.label ?? op.name].join(" ");
    return html(
      "div.tensor",
      role && [html("span.faint", role), " "],
      [this.#link(op, maker), " ", html("span.type", type)],
      shape && !type.includes(shape) && html("div", "In this run ", html("span.type", shape)),
      !op.node && !op.label && op.notable && html("div.faint", op.notable),
      statistics && (elements ? html("div.code", elements) : spread(statistics)),
      gap != null && html("div", `Differs by ${gap} of its greatest magnitude`),
      picture && html("img", { src: picture, alt: `Feature maps of ${name}` }),
    );
  }

  #size({ name, origin, op, constraints }) {
    const at = (index) => index != null && [", at ", this.#opLink(this.model.ops[index])];
    return html(
      "div.tensor",
      [html("b.type", name), ` is ${origin}`, at(op)],
      limited(constraints, (each) =>
        html("div.condition", html("span.type", each.text), at(each.op)),
      ),
    );
  }

  #pass({ name, summary, removed, added }) {
    const details = html("details", html("summary", html("b", name), `: ${summary}`));
    details.addEventListener(
      "toggle",
      () =>
        details.append(
          html(
            "div",
            limited(removed, (op) => html("div.removed", "− ", this.#opLink(this.model.ops[op]))),
          ),
          html(
            "div",
            limited(added, (line) => html("div.added", `+ ${line}`)),
          ),
        ),
      { once: true },
    );
    return details;
  }
}

function section(title, content) {
  return [content].flat().some(Boolean) && [html("h3", title), content];
}

function limited(items, render) {
  const rest = items.length - MOST_LISTED;
  return [
    ...items.slice(0, MOST_LISTED).map(render),
    rest > 0 && html("div.faint", `and ${rest} more`),
  ];
}

function table(kind, rows, head) {
  const line = (cell) => (cells) =>
    html(
      "tr",
      cells.map((each) => html(cell, each)),
    );
  return (
    rows.length > 0 && html(`table.${kind}`, head && line("th")(head), limited(rows, line("td")))
  );
}

/** A tensor's range, beside its histogram. */
function spread({ least, mean, greatest, nans, infinities, histogram }) {
  const tallest = Math.max(...histogram, 1);
  const bars = histogram.map((count, x) => {
    const height = count && Math.max(20 * Math.sqrt(count / tallest), 1);
    return svg("rect", { x: 4 * x, y: 20 - height, width: 3.4, height }, svg("title", count));
  });
  const isSpread = least != null && least !== greatest;
  return html(
    "div.spread",
    isSpread && svg("svg", { width: 4 * histogram.length, height: 20 }, bars),
    html(
      "span",
      isSpread ? `${number(least)} to ${number(greatest)}, mean ${number(mean)}` : number(least),
    ),
    nans > 0 && html("b.fault", counted(nans, "NaN")),
    infinities > 0 && html("b.fault", `${infinities.toLocaleString("en")} infinite`),
  );
}
