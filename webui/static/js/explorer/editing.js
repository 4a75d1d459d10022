// Changes and publishing. A change acts on the ticked articles, or on the open topic.
import { attempt, dialog, openDialog } from "./dialog.js";
import { revealOpen, ticked, untick } from "./list.js";
import { ask } from "./server.js";
import { tell } from "./toast.js";
import { address, refresh } from "./view.js";

const page = document.getElementById("main");
let isSending = false;

/** One at a time, so that a double click makes one change. The view is read again whatever the outcome. */
async function send(route, query, body, then) {
  if (isSending) return;
  isSending = true;
  await attempt(async () => then(await ask(route, query, body)));
  await refresh();
  isSending = false;
}

function change(action, details = {}, onArticles = false) {
  const open = document.querySelector(".topic.open");
  const subject = onArticles ? { uids: [...ticked] } : { topic: open?.dataset.topic, size: Number(open?.dataset.size) };
  return send("edits", address(), { action, ...subject, ...details }, ({ id, message }) => {
    dialog.close();
    untick();
    tell(message, { undo: () => reverse(`${id}/undo`) });
  }).then(revealOpen);
}

const reverse = (route) =>
  send(`edits/${route}`, address(), {}, ({ message }) => (dialog.open ? openDialog("changes", address()) : tell(message)));

function dialogQuery(name, more = {}) {
  const uids = name === "move" ? [...ticked].slice(0, 50).join(" ") : null;
  const build = document.querySelector("[data-build]").dataset.build;
  return address({ uids, build, ...more });
}

export const showDialog = (name) => attempt(() => openDialog(name, dialogQuery(name)));

page.addEventListener("click", (event) => {
  const button = event.target.closest("button");
  const { dialog: name, edit, to, reverse: route } = button?.dataset ?? {};
  if (name) showDialog(name);
  else if (edit) change(edit, to && { to }, edit === "move" || Boolean(button.closest("#ticked")));
  else if (route) reverse(route);
});

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  const { label, build } = event.target.elements;
  if (label) return label.value === label.defaultValue ? dialog.close() : change("rename", { label: label.value });
  send("publish", address({ build: build.value }), {}, ({ message }) => {
    dialog.close();
    tell(message);
  });
});

dialog.addEventListener("input", ({ target }) => {
  if (target.id !== "find") return;
  const find = target.value;
  attempt(async () => {
    const { html } = await ask(`dialogs/${dialog.dataset.name}`, dialogQuery(dialog.dataset.name, { find }));
    const found = new DOMParser().parseFromString(html, "text/html").getElementById("targets");
    if (find === target.value) document.getElementById("targets")?.replaceWith(found);
  });
});
