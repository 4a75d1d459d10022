// The cut line and the two fields, kept in step. The server does the cutting.
import { heightAt, pointOf, scale, xOf } from "./scale.js";
import { cutAt, onView } from "./view.js";

const line = document.getElementById("cut");
const heightField = document.getElementById("height");
const countField = document.getElementById("count");
const TYPING_MS = 250;
let height = Number(heightField.value);
let isFlat = false;
let drag = null;
let typing = null;

const rounded = (value) => Number(value.toFixed(3));

function place(to) {
  height = to;
  line.style.transform = `translateX(${xOf(to)}px)`;
  line.setAttribute("aria-valuenow", rounded(to));
  line.firstElementChild.textContent = to.toFixed(2);
}

function moveTo(to, gesture) {
  place(to >= scale.tallest ? scale.tallest : rounded(Math.max(to, 0)));
  heightField.value = rounded(height);
  cutAt({ height }, gesture);
}

export const nudge = (steps) => isFlat || moveTo(height + (steps * scale.tallest) / 100, "keys");

line.addEventListener("pointerdown", (event) => {
  event.stopPropagation();
  line.setPointerCapture(event.pointerId);
  drag = { grip: pointOf(event).x - xOf(height) };
});
// A plain move is held back until the next frame, which the server could have spent on the cut.
const MOVE = "onpointerrawupdate" in line ? "pointerrawupdate" : "pointermove";
line.addEventListener(MOVE, (event) => drag && moveTo(heightAt(pointOf(event).x - drag.grip), drag));
line.addEventListener("lostpointercapture", () => (drag = null));
line.addEventListener("keydown", (event) => {
  const steps = { ArrowLeft: 1, ArrowUp: 1, ArrowRight: -1, ArrowDown: -1, PageUp: 10, PageDown: -10, End: 100, Home: -100 };
  if (!(event.key in steps)) return;
  event.preventDefault();
  nudge(steps[event.key]);
});

function whenTyped(field, cut) {
  const send = () => {
    clearTimeout(typing);
    typing = null;
    const { badInput, rangeUnderflow } = field.validity;
    if (field.value && !badInput && !rangeUnderflow) cutAt(cut(field.valueAsNumber), field);
  };
  field.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(send, TYPING_MS);
  });
  field.addEventListener("change", () => typing && send());
}
whenTyped(heightField, (value) => ({ height: value }));
whenTyped(countField, (value) => ({ [isFlat ? "kmeans" : "topics"]: Math.round(value), branches: null }));

onView((view, { settled }) => {
  isFlat = Boolean(view.kmeans);
  const isTypedIn = (field) => document.activeElement === field && (typing || !settled || field.value === "");
  const asked = new URLSearchParams(view.address).get("topics");
  if (!isTypedIn(countField) && !(document.activeElement === countField && countField.value === asked)) {
    countField.value = view.topics;
  }
  countField.onblur = () => typing || (countField.value = view.topics);
  line.hidden = !view.tree;
  if (isFlat || drag || !settled) return;
  line.setAttribute("aria-valuemax", scale.tallest);
  place(view.height);
  if (!isTypedIn(heightField) && heightField.valueAsNumber !== rounded(height)) heightField.value = rounded(height);
});
