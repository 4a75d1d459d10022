// Keeps the settings in the address, asks the server as they move, and hands the answers to the pictures.
import { drawDistances, drawElbow, drawSilhouettes } from "./curves.js";
import { drawGroups, drawRoles } from "./maps.js";

const byId = (id) => document.getElementById(id);
const settings = new URLSearchParams(location.search);
const answers = {};
const problems = new Map();
const SETTLE_MS = 250;
const PAUSE_MS = 120;

// What each part depends on, and each picture with the parts that it is drawn from.
const PARTS = { dbscan: ["radius", "min_points"], kmeans: ["k"], map: [], silhouettes: ["k", "radius", "min_points"] };
const PICTURES = [
  ["distances", ["dbscan"], (chart, dbscan) => drawDistances(chart, dbscan, (radius) => choose({ radius }))],
  ["elbow", ["kmeans"], (chart, kmeans) => drawElbow(chart, kmeans, (k) => choose({ k }))],
  ["map", ["map", "kmeans"], drawGroups],
  ["roles", ["map", "dbscan"], drawRoles],
  ["silhouettes", ["silhouettes"], drawSilhouettes],
];
const asking = new Set();

const query = (part) => String(new URLSearchParams([...settings].filter(([name]) => PARTS[part].includes(name))));

/** One request at a time for each part, then another if its settings have moved meanwhile. */
async function refresh(part) {
  if (asking.has(part) || (answers[part]?.asked === query(part) && !problems.has(part))) return;
  const asked = query(part);
  asking.add(part);
  markBusy();
  try {
    const response = await fetch(`${byId("diagnostics").dataset.address}${part}?${asked}`);
    const answer = await response.json();
    if (response.ok) {
      problems.delete(part);
      show(part, { ...answer, asked });
    } else problems.set(part, answer.error.message);
  } catch {
    problems.set(part, byId("problem").dataset.offline);
  }
  asking.delete(part);
  markBusy();
  byId("problem").textContent = [...new Set(problems.values())].join(" ");
  byId("problem").hidden = !problems.size;
  if (asked !== query(part)) refresh(part);
}

function show(part, answer) {
  answers[part] = answer;
  // After an ingest or an edit, the dots of an older answer are other articles.
  for (const other of Object.keys(answers).filter((name) => answers[name].state !== answer.state)) {
    delete answers[other];
    refresh(other);
  }
  const wording = document.createElement("template");
  wording.innerHTML = answer.html; // escaped by the server's templates
  for (const slot of wording.content.children) {
    document.querySelector(`[data-slot="${slot.dataset.slot}"]`).replaceChildren(...slot.childNodes);
  }
  if (part === "kmeans") Object.assign(byId("k"), { max: answer.ks.length || 1 });
  if (answer.asked === query(part)) {
    for (const name of PARTS[part].filter((setting) => setting in answer)) display(name, answer[name]);
  }
  draw(part);
}

function display(name, value) {
  Object.assign(byId(name), { value, disabled: false });
  document.querySelector(`output[for="${name}"]`).value = name === "radius" ? Number(value).toFixed(3) : value;
}

const drawing = {};
function draw(changed) {
  for (const [id, parts, picture] of PICTURES.filter(([, parts]) => !changed || parts.includes(changed))) {
    clearTimeout(drawing[id]);
    // A map is slow to draw, so it waits for a pause, and the counts and lists keep up with a dragged slider.
    drawing[id] = setTimeout(
      () => parts.every((part) => answers[part]) && picture(byId(id), ...parts.map((part) => answers[part])),
      parts.includes("map") ? PAUSE_MS : 0,
    );
  }
}

function markBusy() {
  for (const [id, parts] of PICTURES) {
    byId(id).ariaBusy = byId(id).hasChildNodes() && parts.some((part) => asking.has(part));
  }
  byId("reset").disabled = !query("dbscan");
}

let settling;
function choose(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) settings.delete(name);
    else {
      settings.set(name, value);
      display(name, value);
    }
  }
  refresh("dbscan");
  clearTimeout(settling);
  settling = setTimeout(() => {
    history.replaceState(null, "", `?${settings}`);
    Object.keys(PARTS).forEach(refresh);
  }, SETTLE_MS);
}

for (const name of PARTS.silhouettes) byId(name).addEventListener("input", () => choose({ [name]: byId(name).value }));
byId("reset").addEventListener("click", () => choose({ radius: null, min_points: null }));
addEventListener("themechange", () => draw());
Object.keys(PARTS).forEach(refresh);
