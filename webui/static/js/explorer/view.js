// The address is the whole state. `go` changes it, asks the server for that view and hands the answer to each part.
import { ask } from "./server.js";
import { clearFailure, tell } from "./toast.js";

const page = document.getElementById("main");
const canvas = document.getElementById("canvas");
const SLOW_MS = 250;
const listeners = [];
let shown = new URLSearchParams(page.dataset.address);
let wanted = shown;
let waiting = null;
let running = null;
let lastGesture = null;

export const onView = (listener) => listeners.push(listener);

/** The address in view, with changes; null removes a key. */
export const address = (changes = {}) => changed(shown, changes);

function changed(base, changes) {
  const query = new URLSearchParams(base);
  for (const [key, value] of Object.entries(changes)) {
    if (value === null || value === "") query.delete(key);
    else query.set(key, value);
  }
  return query;
}

/** Steps of one `gesture`, such as a drag or typing, make one entry in the browser's history. */
export const go = (changes, gesture = null) => open(changed(wanted, changes), { gesture, record: true });

export const cutAt = (cut, gesture) =>
  go({ cut: null, height: null, topics: null, kmeans: null, edition: null, page: null, ...cut }, gesture);

export const refresh = () => running?.then(refresh) ?? open(new URLSearchParams(location.search), {});

/** One request runs at a time, and of those that wait only the newest is sent: a drag never builds a queue. */
export function open(query, how = { record: true }) {
  wanted = changed(query, { frame: null });
  waiting = { query, ...how };
  return (running ??= work());
}

async function work() {
  page.setAttribute("aria-busy", "true");
  const slow = setTimeout(() => page.classList.add("slow"), SLOW_MS);
  while (waiting) {
    const step = waiting;
    waiting = null;
    try {
      const view = await ask("view", changed(step.query, { extent: canvas.clientHeight || null }));
      clearFailure();
      show(view, step);
    } catch (error) {
      if (!waiting) wanted = shown;
      tell(error.message, { failed: true, retry: () => open(step.query, step) });
    }
  }
  running = null;
  clearTimeout(slow);
  page.classList.remove("slow");
  page.removeAttribute("aria-busy");
}

function show(view, { record, gesture }) {
  if (view.day !== page.dataset.day) return location.reload();
  const before = shown;
  shown = new URLSearchParams(view.address);
  if (!waiting) wanted = shown;
  if (record) {
    const language = new URLSearchParams(location.search).get("lang");
    const url = view.address + (language ? `&lang=${encodeURIComponent(language)}` : "");
    if (url !== location.search) history[gesture && gesture === lastGesture ? "replaceState" : "pushState"](null, "", url);
    lastGesture = gesture;
  }
  const focused = document.activeElement;
  page.classList.toggle("flat", Boolean(view.kmeans));
  for (const [id, html] of Object.entries(view.parts)) fill(document.getElementById(id), html);
  for (const listener of listeners) listener(view, { before, settled: !waiting });
  if (!focused.isConnected) document.getElementById(focused.id)?.focus({ preventScroll: true });
}

const filled = new WeakMap();

/** The server's templates escape all text. An unchanged part is left alone, with whatever is unfolded in it. */
function fill(part, html) {
  if (filled.get(part) !== html) part.innerHTML = html;
  filled.set(part, html);
}

addEventListener("popstate", () => {
  lastGesture = null;
  open(new URLSearchParams(location.search), {});
});

page.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-go]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  open(new URLSearchParams(link.search));
});
