// One dialog, filled by the server.
import { ask } from "./server.js";
import { tell } from "./toast.js";

export const dialog = document.getElementById("dialog");
const body = document.getElementById("dialog-body");
const problem = document.getElementById("dialog-error");

export async function openDialog(name, query) {
  const focused = document.activeElement.id;
  const local = document.querySelector(`template#${name}`);
  body.innerHTML = local ? local.innerHTML : (await ask(`dialogs/${name}`, query)).html;
  problem.hidden = true;
  dialog.dataset.name = name;
  if (dialog.open) document.getElementById(focused)?.focus();
  else dialog.showModal();
  body.querySelector("input[name=label]")?.select();
}

/** Run an action, and show its failure where the editor is looking. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    problem.textContent = error.message;
    problem.hidden = false;
    if (!dialog.open) tell(error.message, { failed: true });
  }
}

dialog.addEventListener("click", (event) => event.target.closest("[data-close]") && dialog.close());
