// The words on a node, and the room that they take.

import { counted, shortened } from "format.js";
import { firstOp, resultsOf } from "model.js";

export const NODE_HEIGHT = 38;
export const MARGIN = 9;
export const TOGGLE_WIDTH = 16;

// These are the fonts in explorer.css.
const FONTS = {
  title: "600 13px system-ui, sans-serif",
  note: "11.5px system-ui, sans-serif",
};
const context = document.createElement("canvas").getContext("2d");

function widthOf(text, font) {
  context.font = FONTS[font];
  return context.measureText(text).width;
}

export function labelOf(node) {
  if (node.label) return node.label;
  const isBoundary = ["input", "output"].includes(node.op?.kind.family);
  const title = shortened(isBoundary ? (node.op.label ?? node.title) : node.title, 40);
  const note = shortened(isBoundary ? node.op.kind.family : noteOf(node), 24);
  const results = resultsOf(node);
  const more = results.length > 1 && !node.op ? ` +${results.length - 1}` : "";
  const detail = shortened(typeOf(node.op ? results[0] : chiefOf(results)), 36) + more;
  const toggle = node.children ? TOGGLE_WIDTH : 0;
  const heading = toggle + widthOf(title, "title") + widthOf(`  ${note}`, "note");
  const width = Math.max(heading, widthOf(detail, "note"), 64) + 2 * MARGIN;
  return (node.label = { title, note, detail, width });
}

/** Of a group's results, the last that is not an index or a count. */
function chiefOf(results) {
  return results.findLast(({ type }) => type?.includes("float")) ?? results.at(-1);
}

/** With the sizes of the run, if there was one, and without the usual element type. */
function typeOf({ type = "", shape } = {}) {
  return (shape ? type.split("[")[0] + shape : type).replace(/^float32\[/, "[");
}

/** A group's size, or the layer that consists of this op alone. */
function noteOf(node) {
  if (node.children) return counted(node.size, "op");
  const { label, layer } = node.op;
  const isInLayer = (op) => layer.every((name, depth) => op.layer[depth] === name);
  const isAlone = node.parent.children.every((x) => x === node || !isInLayer(firstOp(x)));
  return label ?? (isAlone && layer.length ? layer.at(-1).split(": ")[0] : "");
}
