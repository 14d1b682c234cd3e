// Builds elements. A string always becomes a text node, so names from a model are never markup.

const SVG = "http://www.w3.org/2000/svg";

function fill(element, classes, children) {
  if (classes.length) element.setAttribute("class", classes.join(" "));
  for (const child of children.flat(Infinity)) {
    if (child == null || child === false) continue;
    if (child.constructor !== Object) {
      element.append(child instanceof Node ? child : printable(String(child)));
      continue;
    }
    for (const [key, value] of Object.entries(child)) {
      if (key.startsWith("on")) element[key] = value;
      else element.setAttribute(key, value);
    }
  }
  return element;
}

/** `name` is such as "div.row.selected". A plain object among the children gives attributes. */
export function html(name, ...children) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElement(tag), classes, children);
}

export function svg(name, ...children) {
  const [tag, ...classes] = name.split(".");
  return fill(document.createElementNS(SVG, tag), classes, children);
}

export function separated(items, separator = ", ") {
  return items.map((item, index) => (index ? [separator, item] : item));
}

/** Control codes and marks that reverse the text would hide part of a name. */
function printable(text) {
  return text.replace(/[\p{Cc}\p{Cf}]/gu, (c) => `\\u{${c.codePointAt(0).toString(16)}}`);
}
