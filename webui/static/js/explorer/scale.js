// Between heights and pixels. The root is on the left, and height 0 where the names begin.
const canvas = document.getElementById("canvas");
const plot = document.getElementById("plot");

export const scale = { tallest: 1, top: 1, width: 1 };

export function fit(tallest) {
  Object.assign(scale, { tallest: tallest || 1, top: (tallest || 1) * 1.03, width: plot.clientWidth });
}

export const xOf = (height) => scale.width * (1 - Math.min(height, scale.top) / scale.top);
export const heightAt = (x) => Math.min(Math.max(scale.top * (1 - x / scale.width), 0), scale.tallest);

export function pointOf(event) {
  const box = canvas.getBoundingClientRect();
  return { x: event.clientX - box.left, y: Math.min(Math.max(event.clientY - box.top, 0), box.height) };
}
