// One line at the foot of the page: what was done, or what went wrong.
const toast = document.getElementById("toast");
const SHOWN_MS = 10_000;
let timer;

export function tell(message, { undo, retry, failed = false } = {}) {
  toast.firstElementChild.textContent = message;
  toast.classList.toggle("failed", failed);
  for (const [id, action] of Object.entries({ undo, retry })) {
    const button = document.getElementById(id);
    button.hidden = !action;
    button.onclick = () => {
      toast.hidden = true;
      action();
    };
  }
  toast.hidden = false;
  clearTimeout(timer);
  if (!retry) timer = setTimeout(() => (toast.hidden = true), SHOWN_MS);
}

export function clearFailure() {
  if (!document.getElementById("retry").hidden) toast.hidden = true;
}
