// The elbow curve, the k-distance plot and the silhouettes.
import { colour } from "../colours.js";
import { axis, groupColour, plot } from "./chart.js";

const margin = { l: 50, r: 16, t: 12, b: 40 };
const shareAxis = (chart) => axis(chart.dataset.x, { tickformat: ".0%", range: [0, 1.01], zeroline: false });

export function drawElbow(chart, { ks, wcss, k, suggested }, choose) {
  const curve = {
    x: ks,
    y: wcss,
    mode: "lines+markers",
    line: { color: colour("c0"), width: 2 },
    marker: { size: ks.map((one) => (one === k ? 13 : 6)), color: ks.map((one) => colour(one === k ? "ink" : "c0")), opacity: 1 },
    hovertemplate: "K = %{x}: %{y:,.1f}<extra></extra>",
  };
  const mark = {
    x: suggested,
    y: wcss[suggested - 1],
    text: `${chart.dataset.mark} = ${suggested}`,
    font: { color: colour("accent"), weight: 600 },
    arrowcolor: colour("accent"),
    arrowwidth: 1.5,
    standoff: 8,
    ax: 45,
    ay: -45,
  };
  const axes = {
    xaxis: axis(chart.dataset.x, { range: [0.4, ks.length + 0.6], dtick: 1, tickangle: 0, showgrid: false }),
    yaxis: axis(chart.dataset.y, { tickformat: ",~r" }),
  };
  plot(chart, [curve], { ...axes, margin, hovermode: "x", annotations: suggested ? [mark] : [] }, (point) => choose(point.x));
}

export function drawDistances(chart, { share, distance, radius, stored_radius: stored }, choose) {
  const curve = {
    x: share,
    y: distance,
    mode: share.length < 30 ? "lines+markers" : "lines",
    line: { color: colour("c0"), width: 2 },
    hovertemplate: "%{x:.0%} ≤ %{y:.3f}<extra></extra>",
  };
  const level = (y, name, token, dash, where) => ({
    type: "line",
    xref: "paper",
    x0: 0,
    x1: 1,
    y0: y,
    y1: y,
    line: { color: colour(token), width: 1.5, dash },
    label: { text: `${name} ${y.toFixed(3)}`, ...where, font: { color: colour(token), weight: 600 } },
  });
  // The curve rises, so there is room above it on the left and below it on the right.
  const [above, below] = [{ textposition: "start", yanchor: "bottom" }, { textposition: "end", yanchor: "top" }];
  const shapes = [level(radius, chart.dataset.mark, "accent", "solid", radius < stored && radius > 0.1 ? below : above)];
  if (radius !== stored) shapes.push(level(stored, chart.dataset.stored, "muted", "dot", radius < stored ? above : below));
  const yaxis = axis(chart.dataset.y, { range: [0, 1.08 * Math.max(1, radius, ...distance)] });
  plot(chart, [curve], { xaxis: shareAxis(chart), yaxis, margin, shapes, hovermode: "x" }, (point) =>
    choose(Math.max(Math.ceil(point.y * 1000), 5) / 1000),
  );
}

export function drawSilhouettes(chart, { share, profiles }) {
  const names = [...document.querySelectorAll("#fits tbody th")].map((cell) => cell.textContent);
  const lines = profiles.map((y, number) => ({
    x: share,
    y,
    mode: "lines",
    line: { color: groupColour(number), width: 2 },
    hovertemplate: `${names[number]}: %{y:.2f}<extra></extra>`,
  }));
  plot(chart, lines, { xaxis: shareAxis(chart), yaxis: axis(chart.dataset.y), margin });
}
