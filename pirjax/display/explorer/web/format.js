// Numbers and names as people read them.

export function number(x) {
  if (x == null) return "";
  const rounded = Number(x.toPrecision(3));
  const isPlain = x === 0 || (Math.abs(x) >= 1e-3 && Math.abs(x) < 1e6);
  return isPlain ? String(Number.isInteger(x) ? x : rounded) : rounded.toExponential();
}

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

const PREFIXES = ["n", "µ", "m", "", "k", "M", "G", "T", "P"];

/** With a unit, such as "B", "s" or "", it gets a prefix: "12.5 MB". With none, it is plain. */
export function quantity(x, unit) {
  if (unit == null) return number(x);
  const power = x > 0 ? Math.max(-3, Math.min(5, Math.floor(Math.log10(x) / 3))) : 0;
  return `${number(x / 1000 ** power)} ${PREFIXES[power + 3]}${unit}`.trim();
}

export function shortened(text, longest) {
  return text.length <= longest ? text : `${text.slice(0, longest - 1)}…`;
}
