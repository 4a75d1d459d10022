// The day, the search and the filters, and the links that carry the view to other pages.
import { address, go, onView } from "./view.js";

const form = document.getElementById("narrowing");
const filters = document.getElementById("filters");
const noise = document.getElementById("noise");
const fields = [...form.elements].filter((field) => field.name);
const TYPING_MS = 150;
let typing = null;

function openDay(day) {
  const ofThisDay = { edition: null, cut: null, branches: null, zoom: null, topic: null, whole: null, page: null };
  location.search = address({ ...ofThisDay, day, lang: new URLSearchParams(location.search).get("lang") });
}
document.getElementById("day").addEventListener("change", (event) => openDay(event.target.value));
for (const id of ["earlier", "later"]) {
  document.getElementById(id).addEventListener("click", (event) => openDay(event.currentTarget.value));
}

function narrow(field) {
  clearTimeout(typing);
  typing = null;
  go({ [field.name]: field.value, page: null, topic: null, zoom: null }, field);
}
form.addEventListener("input", ({ target, isComposing }) => {
  if (target === noise) return go({ noise: noise.checked ? 1 : null, cut: "suggested", edition: null, page: null });
  if (target.name !== "q") return narrow(target);
  clearTimeout(typing);
  if (!isComposing) typing = setTimeout(narrow, TYPING_MS, target);
});
form.elements.q.addEventListener("compositionend", ({ target }) => narrow(target));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  narrow(form.elements.q);
});
document.addEventListener("pointerdown", (event) => filters.contains(event.target) || (filters.open = false));

const languageNames = new Intl.DisplayNames(document.documentElement.lang, { type: "language" });
for (const option of form.elements.language?.options ?? []) {
  if (/^[a-z]{2,3}$/.test(option.value)) option.text = `${languageNames.of(option.value)} (${option.dataset.count})`;
}

onView((view, { before, settled }) => {
  const query = address();
  for (const field of fields) {
    const value = query.get(field.name) ?? "";
    const isTypedIn = field === document.activeElement && value === (before.get(field.name) ?? "");
    if (settled && !typing && !isTypedIn) field.value = value;
  }
  noise.checked = query.has("noise");
  document.getElementById("download").search = query;
  document.querySelector('[data-page="briefing.page"]').search = address({ zoom: null, topic: null, page: null });
  document.getElementById("publish")?.toggleAttribute("disabled", !view.editable);
});
