// The picture around the branches: a band for each topic, and the names. Text is set as text, never as markup.
import { drawBranches } from "./dendrogram.js";
import { fit, xOf } from "./scale.js";
import { root } from "./server.js";
import { address, onView, refresh } from "./view.js";

const canvas = document.getElementById("canvas");
const names = document.getElementById("names");
const NOTHING = { extent: 10, tallest: 1, nodes: [], bands: [], names: [], matches: [], branches: [] };
const [THIN, TALL] = [14, 200];
let drawnAt = null;

function element(tag, className, text = "", style = {}) {
  const made = Object.assign(document.createElement(tag), { className, textContent: text });
  for (const [property, pixels] of Object.entries(style)) made.style[property] = `${pixels}px`;
  return made;
}

function band({ id, top, bottom, colour, selected }, height) {
  const place = { top, height: Math.max(bottom - top - 1, 2), left: xOf(height) };
  const made = element("div", `band c${colour}${selected ? " selected" : ""}`, "", place);
  made.classList.toggle("thin", place.height < THIN);
  made.classList.toggle("tall", place.height > TALL);
  made.dataset.topic = id;
  return made;
}

function name({ y, topic, article, frame, text, rank, size, source, colour, selected, embargoed, matches }) {
  if (frame) {
    const button = element("button", "name smaller", `+ ${text}`, { top: y });
    button.dataset.frame = frame;
    return button;
  }
  const link = element("a", topic ? `name c${colour}${selected ? " selected" : ""}` : "name single", "", { top: y });
  if (topic) {
    link.href = `?${address({ topic: selected ? null : topic, whole: null, show: listsTopics() })}`;
    Object.assign(link.dataset, { go: "", topic });
  } else {
    link.href = `${root}articles/${article}?${address({ zoom: null, topic: null })}`;
  }
  link.id = `name-${topic ?? article}`;
  link.title = text;
  link.append(element("span", "place", rank));
  if (embargoed) link.append(element("span", "badge bad", names.dataset.embargo));
  const words = Object.assign(element(matches ? "mark" : "span", "text", text), { dir: "auto" });
  link.append(words, element("span", "aside", size ?? source));
  return link;
}

/** The tab to be on when a topic is chosen: the present one, unless that is a tray. */
export function listsTopics() {
  const tab = address().get("show");
  return tab === "standalone" || tab === "filler" ? null : tab;
}

onView((view) => {
  if (view.kmeans) return;
  const tree = view.tree ?? NOTHING;
  fit(tree.tallest);
  const named = new Set(tree.names.map((one) => one.topic));
  const isSeen = (one) => one.bottom - one.top >= THIN || named.has(one.id) || one.selected;
  const bands = tree.bands.filter(isSeen).map((one) => band(one, view.height));
  const ownCuts = tree.branches.map(([height, top, bottom]) =>
    element("div", "own-cut", "", { left: xOf(height), top, height: bottom - top }),
  );
  document.getElementById("bands").replaceChildren(...bands, ...ownCuts);
  names.replaceChildren(...tree.names.map(name));
  drawBranches(tree, view.height);
  drawnAt = view.tree && [canvas.clientWidth, tree.extent];
});

let resizing;
new ResizeObserver(() => {
  clearTimeout(resizing);
  resizing = setTimeout(() => {
    const size = [canvas.clientWidth, canvas.clientHeight];
    if (drawnAt && size[0] && `${size}` !== `${drawnAt}`) refresh();
  }, 60);
}).observe(canvas);

// Pointing at a topic in the list lights its branch, and the other way round.
export function light(topic) {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (topic) for (const one of document.querySelectorAll(`[data-topic="${CSS.escape(topic)}"]`)) one.classList.add("lit");
}
for (const type of ["pointerover", "focusin"]) {
  document.addEventListener(type, (event) => light(event.target.closest("[data-topic]")?.dataset.topic));
}
