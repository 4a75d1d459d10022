// The branches, drawn by Plotly as one trace for each colour. It is given numbers only, never an article's text.
import { colour } from "../colours.js";
import { scale } from "./scale.js";

const plot = document.getElementById("plot");
const COLOURS = 8;
let latest = null;
let asked = false;

export function drawBranches(tree, height) {
  latest = { tree, height };
  if (window.Plotly) draw();
  else if (!asked) load();
}

// Parsing plotly.js holds the page up, so it is asked for only once the list and the names have been painted.
function load() {
  asked = true;
  const script = document.createElement("script");
  script.src = document.getElementById("main").dataset.plotly;
  script.onload = draw;
  script.onerror = () => (plot.dataset.waiting = plot.dataset.failed);
  requestAnimationFrame(() => setTimeout(() => document.head.append(script)));
}

addEventListener("themechange", () => window.Plotly && draw());

function draw() {
  const { tree, height } = latest;
  if (!plot.clientWidth) return;
  const traces = outlines(tree.nodes, height).map((outline, place) => {
    const token = place ? `c${place - 1}` : "branch";
    const line = { color: colour(token), width: place ? 1.2 : 1, simplify: false };
    return { ...outline, type: "scatter", mode: "lines", line, fill: "toself", fillcolor: colour(token, place ? 0.5 : 0.22) };
  });
  const ticks = { x: tree.matches.flatMap(() => [0, scale.top * 0.035, null]), y: tree.matches.flatMap((y) => [y, y, null]) };
  traces.push({ ...ticks, type: "scatter", mode: "lines", line: { color: colour("ink"), width: 1.5 } });
  const layout = {
    width: scale.width,
    height: tree.extent,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    xaxis: { range: [scale.top, 0], visible: false },
    yaxis: { range: [tree.extent, 0], visible: false },
    showlegend: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
  };
  window.Plotly.react(plot, traces, layout, { staticPlot: true });
}

/** Each subtree of one colour is one line that goes out along every branch and back, so that only wedges are filled. */
function outlines(drawn, cut) {
  const nodes = drawn.map(([parent, height, top, bottom, hue]) => ({ parent, height, top, bottom, hue, children: [] }));
  for (const node of nodes.toReversed()) {
    node.y = node.children.length ? (node.children[0].y + node.children[1].y) / 2 : (node.top + node.bottom) / 2;
    nodes[node.parent]?.children.push(node);
  }
  const traces = Array.from({ length: COLOURS + 1 }, () => ({ x: [], y: [] }));
  const starts = nodes.length ? [[nodes[0], scale.top]] : [];
  for (const [first, from] of starts) {
    const { x, y } = traces[first.hue + 1];
    const to = (height, place) => x.push(height) && y.push(place);
    const walk = (node) => {
      to(node.height, node.y);
      if (!node.children.length && node.height > 0) {
        const inset = Math.min(0.8, (node.bottom - node.top) / 4);
        to(0, node.top + inset);
        to(0, node.bottom - inset);
        to(node.height, node.y);
      }
      for (const child of node.children) {
        to(node.height, child.y);
        if (child.hue === first.hue) walk(child);
        else {
          const turn = child.height <= cut && cut < node.height ? cut : node.height;
          to(turn, child.y);
          starts.push([child, turn]);
        }
        to(node.height, child.y);
        to(node.height, node.y);
      }
    };
    to(from, first.y);
    walk(first);
    to(from, first.y);
    to(null, null);
  }
  return traces;
}
