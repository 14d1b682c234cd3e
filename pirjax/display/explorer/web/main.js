// Reads the document from the page, and keeps the graph, the listing and the panel on one selection.

import { html } from "dom.js";
import { Graph } from "graph.js";
import { loadGraphviz } from "graphviz.js";
import { Listing } from "listing.js";
import { Model, firstOp } from "model.js";
import { Panel } from "panel.js";
import { Search } from "search.js";

const element = (id) => document.getElementById(id);

async function unpacked(id) {
  const { body } = await fetch(`data:;base64,${element(id).textContent}`);
  return new Response(body.pipeThrough(new DecompressionStream("gzip")));
}

async function graphvizOfPage() {
  if (!element("graphviz").textContent) return null;
  return loadGraphviz(await (await unpacked("graphviz")).arrayBuffer());
}

const [content, graphviz] = await Promise.all([
  unpacked("content").then((response) => response.json()),
  graphvizOfPage(),
]);
const model = new Model(content);
const nodeOf = (item) => (item?.children ? item : model.nodeOf(item));

/** Select an op, a group or, with null, nothing. */
function select(item) {
  if (!item) panel.showProgram();
  else if (item.children) panel.showGroup(item);
  else panel.showOp(item);
  listing.markSelected(item?.children ? firstOp(item) : item);
  graph?.markSelected(nodeOf(item));
}

function goTo(item) {
  select(item);
  if (nodeOf(item)) graph?.reveal(nodeOf(item));
}

const panel = new Panel(element("panel"), model, goTo);
const listing = new Listing(element("listing"), model, goTo);
const graph =
  graphviz && new Graph(element("graph"), model, graphviz, (node) => select(node?.op ?? node));
const markMatches = (items) => graph?.markMatches(items.map(nodeOf).filter(Boolean));
new Search(element("search"), element("matches"), model, goTo, markMatches);
select(null);

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === element("search")) return;
  event.preventDefault();
  element("search").select();
});
element("fullscreen").onclick = () =>
  document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
element("fullscreen").hidden = !document.fullscreenEnabled;

function openGraph() {
  const names = ["Kind of op", ...model.metrics.map(({ name }) => name)];
  const choice = element("metric");
  choice.append(...names.map((name) => html("option", name)));
  choice.onchange = () => graph.colourBy(model.metrics[choice.selectedIndex - 1]);
  element("unfold").onclick = () => graph.unfoldLevel();
  element("fold").onclick = () => graph.foldLevel();
  element("trace").onchange = (event) => graph.trace(event.target.checked);
  element("fit").onclick = () => graph.fit();
  element("save").onclick = () => graph.savePicture();
  graph.open();
  if (window === top) element("graph").focus();
  const { metric, selected, unfolded = [] } = model.opening;
  if (metric != null) {
    choice.selectedIndex = metric + 1;
    choice.onchange();
  }
  if (selected == null) return;
  select(model.ops[selected]);
  const nodes = [selected, ...unfolded].map((index) => nodeOf(model.ops[index])).filter(Boolean);
  if (nodes.length) graph.reveal(...nodes);
}

if (graph) {
  // A notebook may load an output that is out of sight, and so has no size yet.
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (!contentRect.width || !contentRect.height) return;
    observer.disconnect();
    openGraph();
  });
  observer.observe(element("graph"));
} else {
  document.body.classList.add("no-graph");
  const command = html("code", 'pip install ".[explorer]"');
  element("graph").append(
    html("p", "The graph needs a package. In pirjax's folder, run ", command),
  );
}
