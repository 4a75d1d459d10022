// The list's scrolling, and the articles that are ticked in it.
import { address, onView } from "./view.js";

const list = document.getElementById("list");
const bar = document.getElementById("ticked");
export const ticked = new Set();

function showTicked() {
  const tab = list.firstElementChild.dataset.tab;
  const place = list.querySelector(".tray") ? tab : "topic";
  bar.hidden = !ticked.size;
  bar.firstElementChild.textContent = `✓ ${ticked.size}`;
  for (const button of bar.querySelectorAll("[data-in]")) {
    button.hidden = !button.dataset.in.split(" ").includes(place) || ticked.size < (button.dataset.least ?? 1);
  }
}

export function untick() {
  ticked.clear();
  for (const box of list.querySelectorAll(":checked")) box.checked = false;
  showTicked();
}

list.addEventListener("change", ({ target }) => {
  ticked[target.checked ? "add" : "delete"](target.value);
  showTicked();
});
document.getElementById("untick").addEventListener("click", untick);

let isFirst = true;
onView((view, { before }) => {
  for (const uid of ticked) {
    const box = document.getElementById(`tick-${uid}`);
    if (box) box.checked = true;
    else ticked.delete(uid);
  }
  showTicked();
  const now = address();
  const differs = (...keys) => keys.some((key) => now.get(key) !== before.get(key));
  if (differs("show", "page", "q", "height", "topics", "kmeans")) list.scrollTop = 0;
  if (isFirst || differs("topic", "branches")) revealOpen();
  isFirst = false;
});

export function revealOpen() {
  const open = list.querySelector(".topic.open");
  if (!open) return;
  const top = open.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (top < 0 || top > list.clientHeight * 0.55) list.scrollTop += top - 8;
}
