// Single-key shortcuts. Each does what a control on the page does.
import { nudge } from "./cutline.js";
import { dialog } from "./dialog.js";
import { showDialog } from "./editing.js";

const press = (id) => () => document.getElementById(id)?.click();

function step(by) {
  const topics = [...document.querySelectorAll(".topic")];
  const link = topics[topics.findIndex((topic) => topic.matches(".open")) + by]?.querySelector("h2 a");
  link?.focus({ preventScroll: true });
  link?.click();
}

const KEYS = {
  "/": () => document.getElementById("search").focus(),
  "?": () => showDialog("help"),
  j: () => step(1),
  k: () => step(-1),
  "[": press("earlier"),
  "]": press("later"),
  "+": press("zoom-in"),
  "=": press("zoom-in"),
  "-": press("zoom-out"),
  0: press("whole-day"),
  ArrowLeft: () => nudge(1),
  ArrowRight: () => nudge(-1),
  Escape: () => document.querySelector(".topic.open h2 a")?.click(),
};

document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || dialog.open) return;
  const filters = document.getElementById("filters");
  if (event.key === "Escape" && filters.open) {
    filters.open = false;
    filters.firstElementChild.focus();
  } else if (KEYS[event.key] && !event.target.matches("input:not([type=checkbox]), select")) {
    event.preventDefault();
    KEYS[event.key]();
  }
});
