// Requests to the server's /ui/ routes. A failure becomes an Error whose message is fit to show.
const page = document.getElementById("main");
export const root = document.documentElement.dataset.root;

export async function ask(route, query, body) {
  const post = {
    method: "POST",
    headers: { "Content-Type": "application/json", "X-CSRFToken": page.dataset.csrf },
    body: JSON.stringify(body),
  };
  const language = new URLSearchParams(location.search).get("lang");
  if (language) query.set("lang", language);
  const response = await fetch(`${root}ui/${route}?${query}`, body ? post : {}).catch(() => null);
  if (response?.status === 401) location.reload(); // the page itself leads to sign-in, and back
  const answer = await response?.json().catch(() => null);
  if (!response?.ok || !answer) throw new Error(answer?.error?.message ?? page.dataset.offline);
  return answer;
}
