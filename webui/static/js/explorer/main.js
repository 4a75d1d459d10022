// The explorer. The page arrives with its list; this brings the tree, and keeps both up to date.
import "./tree.js"; // first, since it sets the scale that the cut line uses
import "./cutline.js";
import "./zoom.js";
import "./daybar.js";
import "./keys.js";
import { dialog } from "./dialog.js";
import { showDialog } from "./editing.js";
import { refresh } from "./view.js";

// A wall screen follows ingests and colleagues' changes with nobody at the keyboard.
const REFRESH_MS = 30_000;
const catchUp = () => document.hidden || dialog.open || refresh();
setInterval(catchUp, REFRESH_MS);
document.addEventListener("visibilitychange", catchUp);

await refresh();
if (location.hash === "#publish") {
  history.replaceState(null, "", location.search);
  showDialog("publish");
}
