// The look that the diagnostics' charts share.
import { colour } from "../colours.js";

/** Plotly reads tags and entities in a label, and a headline must stay text. */
export const asText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const groupColour = (number, alpha) => colour(`c${number % 8}`, alpha);

export function axis(title, more) {
  return {
    title: { text: title, standoff: 8 },
    gridcolor: colour("rule", 0.7),
    zerolinecolor: colour("edge"),
    automargin: true,
    fixedrange: true,
    ...more,
  };
}

/** `onClick` gets the point that was clicked. */
export function plot(chart, traces, layout, onClick) {
  const isNew = !chart.hasChildNodes();
  const family = getComputedStyle(chart).fontFamily;
  Plotly.react(
    chart,
    traces,
    {
      font: { family, size: 12, color: colour("muted") },
      hoverlabel: { bgcolor: colour("surface"), bordercolor: colour("edge"), align: "left", font: { family, color: colour("ink") } },
      paper_bgcolor: colour("surface"),
      plot_bgcolor: colour("surface"),
      margin: { l: 0, r: 0, t: 0, b: 0 },
      showlegend: false,
      uirevision: "kept",
      ...layout,
    },
    { displayModeBar: false, responsive: true, showTips: false },
  );
  if (isNew && onClick) chart.on("plotly_click", (event) => onClick(event.points[0]));
}
