// The branches, drawn by Plotly as one trace. It is given numbers only, never an article's text.
// The trace is inked with a pattern that holds the topics' colours, so a moved cut needs no new drawing.
import { scale, xOf } from "./scale.js";

const plot = document.getElementById("plot");
const hues = document.getElementById("hues");
let latest = null;
let drawn = null;
let asked = false;

export function drawBranches(tree, cut) {
  latest = tree;
  paint(tree, cut);
  if (window.Plotly) draw();
  else if (!asked) load();
}

// Running plotly.js holds the page up, so that waits until the list and the names have been painted.
function load() {
  asked = true;
  const script = document.createElement("script");
  script.src = document.getElementById("main").dataset.plotly;
  script.onload = draw;
  script.onerror = () => (plot.dataset.waiting = plot.dataset.failed);
  requestAnimationFrame(() => setTimeout(() => document.head.append(script)));
}

/** A patch for each subtree whose colour is not its parent's, from where it leaves the parent or crosses the cut. */
function paint({ nodes, extent }, cut) {
  const patches = [patch(-1, 0, 0, extent)];
  for (const [parent, height, top, bottom, hue] of nodes) {
    const [, above = scale.top, , , inherited = -1] = nodes[parent] ?? [];
    if (hue !== inherited) patches.push(patch(hue, xOf(height <= cut && cut < above ? cut : above), top, bottom));
  }
  hues.setAttribute("width", scale.width);
  hues.setAttribute("height", extent);
  hues.replaceChildren(...patches);
}

function patch(hue, x, y, bottom) {
  const made = document.createElementNS(hues.namespaceURI, "rect");
  const attributes = { class: hue < 0 ? "bare" : `c${hue}`, x, y, width: scale.width - x, height: bottom - y };
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function draw() {
  const { nodes, matches, extent } = latest;
  const shape = `${scale.width} ${scale.top} ${extent} ${matches} ${nodes.map((node) => node.slice(0, 4))}`;
  if (!scale.width || shape === drawn) return;
  if (!drawn) requestAnimationFrame(() => setTimeout(() => performance.mark("tree"))); // once it is painted
  drawn = shape;
  const ticks = { x: matches.flatMap(() => [0, scale.top * 0.035, null]), y: matches.flatMap((y) => [y, y, null]) };
  const traces = [
    { ...outline(nodes), mode: "lines", line: { width: 1.15, simplify: false }, fill: "toself" },
    { ...ticks, mode: "lines", line: { width: 1.5 } },
  ];
  const layout = {
    width: scale.width,
    height: extent,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { range: [scale.top, 0], visible: false },
    yaxis: { range: [extent, 0], visible: false },
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
  };
  window.Plotly.react(plot, traces, layout, { staticPlot: true });
}

/** One line that goes out along every branch and back, so that only the wedges are filled. */
function outline(listed) {
  const nodes = listed.map(([parent, height, top, bottom]) => ({ parent, height, top, bottom, children: [] }));
  for (const node of nodes.toReversed()) {
    node.y = node.children.length ? (node.children[0].y + node.children[1].y) / 2 : (node.top + node.bottom) / 2;
    nodes[node.parent]?.children.push(node);
  }
  const [x, y] = [[], []];
  const to = (height, place) => x.push(height) && y.push(place);
  const walk = (node, from) => {
    to(from, node.y);
    to(node.height, node.y);
    if (!node.children.length && node.height > 0) {
      const inset = Math.min(0.8, (node.bottom - node.top) / 4);
      to(0, node.top + inset);
      to(0, node.bottom - inset);
    }
    for (const child of node.children) walk(child, node.height);
    to(node.height, node.y);
    to(from, node.y);
  };
  if (nodes.length) walk(nodes[0], scale.top);
  return { x, y };
}
