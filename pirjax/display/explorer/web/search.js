// Finds ops and groups by op, name, layer, shape, attribute or source line.

import { html } from "dom.js";
import { counted } from "format.js";

const MOST_LISTED = 100;

export class Search {
  #entries = null;
  #found = [];
  #position = -1;

  /** `select` is called with an op or a group, and `mark` with all that match. */
  constructor(input, list, model, select, mark) {
    Object.assign(this, { input, list, model, select, mark });
    input.addEventListener("input", () => this.#find());
    input.addEventListener("focus", () => (list.hidden = !input.value));
    input.addEventListener("blur", () => (list.hidden = true));
    input.addEventListener("keydown", (event) => {
      const step = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || !this.#found.length) return;
      event.preventDefault();
      const next = this.#position + step;
      this.#pick(next < 0 ? this.#found.length - 1 : next % this.#found.length);
    });
    list.addEventListener("mousedown", (event) => event.preventDefault()); // The input keeps focus.
  }

  #find() {
    this.#entries ??= entriesOf(this.model);
    const terms = termsOf(this.input.value);
    const tests = terms.map(testFor);
    const matches = (entry) => tests.every((test) => test(entry));
    const isNamed = ({ item }) => terms.includes(item.name); // Not just near an op of that name.
    this.#found = tests.length ? this.#entries.filter(matches) : [];
    this.#found.sort((a, b) => isNamed(b) - isNamed(a));
    this.#position = -1;
    this.#render();
    this.mark(this.#found.map(({ item }) => item));
  }

  #pick(position) {
    this.#position = position;
    this.#render();
    this.select(this.#found[position].item);
  }

  #render() {
    const first = Math.max(this.#position + 1 - MOST_LISTED, 0);
    const rows = this.#found.slice(first, first + MOST_LISTED).map(({ title, note }, index) => {
      const onclick = () => {
        this.#pick(first + index);
        this.input.blur();
      };
      const row = first + index === this.#position ? "div.row.selected" : "div.row";
      return html(row, { onclick, role: "option" }, title, "  ", html("span.faint", note));
    });
    this.list.replaceChildren(html("div.faint", counted(this.#found.length, "result")), ...rows);
    this.list.hidden = !this.input.value;
    this.list
      .querySelector(".selected")
      ?.scrollIntoView({ block: "nearest", container: "nearest" });
  }
}

/** Layers come first, and constants last. */
function entriesOf({ groups, ops }) {
  const layers = groups
    .filter(({ kind }) => kind === "layer")
    .map((item) => {
      const { title, size } = item;
      return { item, title, note: counted(size, "op"), text: title.toLowerCase(), names: [] };
    });
  const entries = [...ops.filter((op) => op.node), ...ops.filter((op) => !op.node)].map((op) => {
    const results = op.results.filter((value) => value.type);
    const [names, types] = [results.map((x) => x.name), results.map((x) => x.type)];
    const words = [
      op.name,
      op.label,
      op.notable,
      op.layer,
      types,
      results.map((x) => x.shape),
      op.source,
    ];
    const note = [types[0], op.label ?? op.layer.at(-1), op.source?.[0]].filter(Boolean).join("  ");
    const title = [names[0], op.name].filter(Boolean).join(" ");
    return { item: op, title, note, names, text: words.flat().join("\n").toLowerCase() };
  });
  return [...layers, ...entries];
}

/** A shape may be typed as [1, 64, 56] or as 1x64x56. */
function termsOf(query) {
  const words = query.replace(/(?<=\[[^\]]*),\s+/g, ",").split(/\s+/);
  return words.filter(Boolean);
}

/** `%12` is a value's name, and `/^conv.*_1$/` a regular expression for any one of those things. */
function testFor(term) {
  if (/^\/.+\/$/.test(term)) {
    try {
      const pattern = new RegExp(term.slice(1, -1), "im");
      return ({ text }) => pattern.test(text);
    } catch {
      return () => false; // It is still being typed.
    }
  }
  if (/^%\w+$/.test(term)) return ({ names }) => names.includes(term);
  const word = term.toLowerCase();
  const asShape = word.replace(/(?<=\d)[x×](?=\d)/g, ",");
  return ({ text }) => text.includes(word) || text.includes(asShape);
}
