// The pointer on the tree: point to read, click to choose, and double-click, drag or pinch to zoom.
import { pointOf, scale } from "./scale.js";
import { light, listsTopics } from "./tree.js";
import { go, onView } from "./view.js";

const canvas = document.getElementById("canvas");
const brush = document.getElementById("brush");
const tip = document.getElementById("tip");
const LEAST_DRAG = 10;
let tree = null;
let from = null;

onView((view) => {
  tree = view.tree;
  tip.hidden = true;
});

export const zoomTo = (frame, gesture) => go({ frame }, gesture);
const zoomBetween = (top, bottom, gesture) => zoomTo(`${top / tree.extent},${bottom / tree.extent}`, gesture);
const bandAt = (y) => tree.bands.find((band) => band.top <= y && y <= band.bottom);

document.getElementById("main").addEventListener("click", (event) => {
  const frame = event.target.closest("[data-frame]")?.dataset.frame;
  if (frame) zoomTo(frame);
});

canvas.addEventListener("pointerdown", (event) => {
  if (!tree || event.button || event.target.closest(".name")) return;
  canvas.setPointerCapture(event.pointerId);
  from = pointOf(event).y;
});

canvas.addEventListener("pointermove", (event) => {
  if (!tree) return;
  const { x, y } = pointOf(event);
  const isOnTree = from === null && x <= scale.width && !event.target.closest("#cut");
  const wedge = isOnTree && tree.nodes.find(([, , top, bottom, , text]) => text && top <= y && y <= bottom);
  tip.hidden = !wedge;
  if (wedge) {
    tip.textContent = wedge[5] + (wedge[6] ? `  +${wedge[6]}` : "");
    tip.style.translate = `${x + 14}px ${y > tree.extent - 70 ? y - tip.offsetHeight - 8 : y + 12}px`;
  }
  if (isOnTree) light(bandAt(y)?.id);
  if (from === null) return;
  brush.hidden = Math.abs(y - from) < LEAST_DRAG;
  Object.assign(brush.style, { top: `${Math.min(y, from)}px`, height: `${Math.abs(y - from)}px` });
});
canvas.addEventListener("pointerleave", () => (tip.hidden = true));

canvas.addEventListener("pointerup", (event) => {
  if (from === null) return;
  const { y } = pointOf(event);
  if (Math.abs(y - from) >= LEAST_DRAG) zoomBetween(Math.min(y, from), Math.max(y, from));
  else if (bandAt(y)) go({ topic: bandAt(y).id, whole: null, show: listsTopics() });
});
canvas.addEventListener("lostpointercapture", () => {
  from = null;
  brush.hidden = true;
});

canvas.addEventListener("dblclick", (event) => {
  if (!tree || event.target.closest(".name, #cut")) return;
  const { y } = pointOf(event);
  const band = bandAt(y);
  if (band && band.bottom - band.top < tree.extent * 0.8) zoomBetween(band.top, band.bottom);
  else zoomBetween(y - tree.extent / 10, y + tree.extent / 10);
});

// A pinch on a trackpad arrives as a wheel with Ctrl held. A plain wheel scrolls a zoomed tree.
let turned = 0;
let turning = null;
canvas.addEventListener("wheel", (event) => {
  if (!tree || !(event.ctrlKey || document.getElementById("whole-day"))) return;
  event.preventDefault();
  turned += event.deltaY;
  const { y } = pointOf(event);
  turning ??= setTimeout(() => {
    const shift = Math.min(Math.max(turned, -tree.extent), tree.extent);
    const factor = Math.min(Math.max(Math.exp(turned / 150), 0.3), 2);
    if (event.ctrlKey) zoomBetween(y - y * factor, y + (tree.extent - y) * factor, "wheel");
    else zoomBetween(shift, tree.extent + shift, "wheel");
    [turned, turning] = [0, null];
  }, 120);
}, { passive: false });
