// The language and theme switches. Both live in cookies, so that a page arrives as it should look.
const root = document.documentElement;

function remember(name, value) {
  document.cookie = `${name}=${value}; path=${root.dataset.root}; max-age=31536000; samesite=lax`;
}

document.getElementById("language").addEventListener("click", (event) => {
  remember("lang", event.currentTarget.value);
  const address = new URL(location);
  address.searchParams.delete("lang");
  history.replaceState(null, "", address);
  location.reload();
});

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const announce = () => dispatchEvent(new Event("themechange"));

document.getElementById("theme").addEventListener("click", () => {
  const isDark = root.dataset.theme === "system" ? systemIsDark.matches : root.dataset.theme === "dark";
  root.dataset.theme = isDark ? "light" : "dark";
  remember("theme", root.dataset.theme);
  announce();
});
systemIsDark.addEventListener("change", announce);
