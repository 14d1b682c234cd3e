// The IR, one op to a row. Only the rows in sight exist as elements.

import { html, separated } from "dom.js";

const ROW_HEIGHT = 19; // As in explorer.css.

export class Listing {
  #selected = null;

  /** `select` is called with the op that the user picks. */
  constructor(frame, model, select) {
    Object.assign(this, { frame, select, rows: [], rowOf: new Map(), sheet: html("div.sheet") });
    let source;
    for (const op of model.ops) {
      if (op.source && op.source !== source) this.rows.push({ op, source: (source = op.source) });
      this.rowOf.set(op, this.rows.push({ op }) - 1);
    }
    this.sheet.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    frame.append(this.sheet);
    const isDeclaration = ({ op }) => ["input", "parameter"].includes(op.kind.family);
    frame.scrollTop = ROW_HEIGHT * this.rows.findIndex((row) => !isDeclaration(row));
    frame.addEventListener("scroll", () => this.#render());
    frame.addEventListener("keydown", (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const op = step && this.#selected && model.ops[this.#selected.index + step];
      if (!op) return;
      event.preventDefault();
      select(op);
    });
    new ResizeObserver(() => this.#render()).observe(frame);
  }

  markSelected(op) {
    this.#selected = op;
    const { scrollTop, clientHeight } = this.frame;
    const top = this.rowOf.get(op) * ROW_HEIGHT;
    if (top < scrollTop || top + ROW_HEIGHT > scrollTop + clientHeight) {
      this.frame.scrollTop = top - clientHeight / 3;
    }
    this.#render();
  }

  #render() {
    const first = Math.floor(this.frame.scrollTop / ROW_HEIGHT);
    const rows = this.rows.slice(
      first,
      first + Math.ceil(this.frame.clientHeight / ROW_HEIGHT) + 1,
    );
    this.sheet.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.sheet.replaceChildren(...rows.map((row) => this.#row(row)));
  }

  #row({ op, source }) {
    let indent = "";
    for (let outer = op.parent; outer; outer = outer.parent) indent += "  ";
    const onclick = () => this.select(op);
    if (source)
      return html("div.row.source", { onclick }, indent, `# ${source[1]}  (${source[0]})`);
    const results = op.results.filter((value) => value.type);
    const names = (values) => separated(values.map((x) => html("span.value", x?.name ?? "_")));
    const defined = results.length > 2 ? [names(results.slice(0, 1)), ", …"] : names(results);
    return html(
      op === this.#selected ? "div.row.selected" : "div.row",
      { onclick },
      [indent, results.length > 0 && [defined, " = "]],
      [html("span.op", op.name), "(", names(op.operands), ")"],
      results.length > 0 && [" : ", html("span.type", results.map((x) => x.type).join(", "))],
      op.notable && ["  ", html("span.faint", op.notable)],
    );
  }
}
