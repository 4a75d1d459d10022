// Charts cannot read CSS variables, so they ask here, and again at each `themechange` event on the window.
const known = new Map();
addEventListener("themechange", () => known.clear());

/** A token of tokens.css, such as "ink" or "c0", as an rgba() colour in the present theme. */
export function colour(token, alpha = 1) {
  if (!known.has(token)) {
    const probe = document.body.appendChild(document.createElement("span"));
    probe.style.color = `var(--${token})`;
    known.set(token, getComputedStyle(probe).color.match(/[\d.]+/g).slice(0, 3).join(","));
    probe.remove();
  }
  return `rgba(${known.get(token)},${alpha})`;
}
