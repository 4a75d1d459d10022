const text = document.getElementById("text");
const copied = document.getElementById("copied");

document.getElementById("print").addEventListener("click", () => print());
document.getElementById("copy").addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(text.value);
    copied.textContent = copied.dataset.text;
  } catch {
    // Browsers give plain HTTP no clipboard.
    text.hidden = false;
    text.select();
  }
});
