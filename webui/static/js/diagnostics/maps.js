// The map of the day, coloured by K-means group or by DBSCAN's verdict.
import { colour } from "../colours.js";
import { asText, groupColour, plot } from "./chart.js";

const REACH = 0.08; // of the map's width, within which dots count as lying together
const LABEL_HEIGHT = 24;

const bare = () => ({ xaxis: { visible: false, range: [-0.04, 1.04] }, yaxis: { visible: false, range: [-0.04, 1.04] } });
const dotSize = (map, least) => Math.min(12, least * Math.max(1, (2000 / map.x.length) ** 0.3));

function dots(map, members, marker) {
  map.hovers ??= map.headlines.map((headline, dot) => `${wrapped(headline)}<br>— ${asText(map.sources[dot])}`);
  const pick = (values) => members.map((dot) => values[dot]);
  return { x: pick(map.x), y: pick(map.y), hovertext: pick(map.hovers), hoverinfo: "text", mode: "markers", marker };
}

function wrapped(headline) {
  const lines = /\p{Script=Han}/u.test(headline) ? /.{1,24}/gu : /.{1,48}(\s|$)|.{1,48}/gu;
  return (headline.match(lines) ?? []).map(asText).join("<br>");
}

export function drawGroups(chart, map, { group, names }) {
  const members = Map.groupBy(map.x.keys(), (dot) => Math.max(group[dot], -1));
  const size = dotSize(map, 6);
  const traces = [...members]
    .sort(([one], [other]) => one - other)
    .map(([number, own]) =>
      dots(map, own, number < 0 ? { size: size * 0.7, color: colour("edge", 0.75) } : { size, color: groupColour(number, 0.8) }),
    );
  const taken = [];
  const annotations = names.flatMap((name, number) => {
    if (!members.has(number)) return [];
    const text = [...name].length > 36 ? `${[...name].slice(0, 35).join("")}…` : name;
    return {
      ...freePlace(chart, thickest(map, members.get(number)), text, taken),
      text: asText(text),
      showarrow: false,
      font: { color: colour("ink"), size: 12, weight: 600 },
      bgcolor: colour("surface", 0.88),
      bordercolor: groupColour(number),
      borderwidth: 1.5,
      borderpad: 2,
      yshift: 14,
    };
  });
  plot(chart, traces, { ...bare(), annotations });
}

/** A group's places, the most crowded first. Its mean would fall in the sea if it lies in two islands. */
function thickest({ x, y }, members) {
  const crowd = (dot) => members.reduce((sum, other) => sum + ((x[dot] - x[other]) ** 2 + (y[dot] - y[other]) ** 2 < REACH ** 2), 0);
  return members.map((dot) => ({ x: x[dot], y: y[dot], crowd: crowd(dot) })).sort((one, other) => other.crowd - one.crowd);
}

/** The first of the places where a label covers no other. */
function freePlace(chart, places, text, taken) {
  const width = (7.2 * (text.length + (text.match(/\p{Script=Han}/gu)?.length ?? 0)) + 12) / chart.clientWidth;
  const inside = places.map(({ x, y }) => ({ x: Math.min(Math.max(x, width / 2), 1 - width / 2), y: Math.min(y, 0.98) }));
  const covers = (one, other) =>
    Math.abs(one.x - other.x) < 0.55 * (width + other.width) && Math.abs(one.y - other.y) < (1.1 * LABEL_HEIGHT) / chart.clientHeight;
  const place = inside.find((one) => !taken.some((other) => covers(one, other))) ?? inside[0];
  taken.push({ ...place, width });
  return place;
}

export function drawRoles(chart, map, { role, cluster }) {
  const size = dotSize(map, 4);
  const members = Map.groupBy(map.x.keys(), (dot) => `${role[dot]} ${cluster[dot]}`);
  const cross = (color) => ({ symbol: "x-thin", size, line: { color, width: 1 } });
  const traces = [...members].map(([, own]) => {
    const color = cluster[own[0]] < 0 ? colour("muted", 0.7) : groupColour(cluster[own[0]], 0.8);
    const markers = {
      noise: cross(colour("edge")),
      core: { size, color },
      border: { size: size + 1, color, symbol: "circle-open" },
      lost: cross(colour("accent")),
    };
    return { ...dots(map, own, markers[role[own[0]]]), layer: Object.keys(markers).indexOf(role[own[0]]) };
  });
  plot(chart, traces.sort((one, other) => one.layer - other.layer), bare());
}
