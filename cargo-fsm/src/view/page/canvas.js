// The picture: zooming, dragging, clicks, and the marks on states and rows.

import { byId } from "./common.js";

const canvas = byId("canvas");
const [MIN_SCALE, MIN_READABLE_SCALE, MAX_FITTED_SCALE, MAX_SCALE] = [0.01, 0.3, 1.25, 4];
const view = { x: 0, y: 0, scale: 1, isFitted: true };
// For each class, the keys of the states and rows that have it.
const marks = new Map();
let svg = null;
let states = new Map();
let rows = new Map();

export const handlers = { toggle() {}, select() {} };

// The picture joins the page last, so that the browser lays out its text only once.
export function show(markup, keepsView) {
  svg = markup ? new DOMParser().parseFromString(markup, "image/svg+xml").documentElement : null;
  if (svg) document.adoptNode(svg);
  states = index("[data-state]", (element) => [element.dataset.state]);
  rows = index("[data-row], [data-rows]", rowKeys);
  for (const [name, marked] of marks) paint(name, marked, true);
  if (keepsView && !view.isFitted) place();
  else resetView();
  canvas.replaceChildren(...(svg ? [svg] : []));
}

// A picture that cannot be read as a whole opens where the machine is.
function resetView() {
  fit();
  if (!svg || view.scale >= MIN_READABLE_SCALE) return;
  zoom(0.75 / view.scale);
  centre(lastDrawn(["0", ...(marks.get("active")?.states ?? [])]));
}

// Gives a class to these states and rows, and takes it from all others.
export function mark(name, { states = [], rows = [] } = {}) {
  if (marks.has(name)) paint(name, marks.get(name), false);
  marks.set(name, { states, rows });
  paint(name, { states, rows }, true);
}

export function fit() {
  if (!svg) return;
  const [width, height] = [svg.width.baseVal.value, svg.height.baseVal.value];
  const scale = Math.min(canvas.clientWidth / width, canvas.clientHeight / height, MAX_FITTED_SCALE);
  const [x, y] = [(canvas.clientWidth - width * scale) / 2, (canvas.clientHeight - height * scale) / 2];
  Object.assign(view, { x, y, scale, isFitted: true });
  place();
}

// Zooms around a point of the canvas.
export function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const scale = Math.min(Math.max(view.scale * factor, MIN_SCALE), MAX_SCALE);
  const change = scale / view.scale;
  Object.assign(view, { x: x - (x - view.x) * change, y: y - (y - view.y) * change, scale });
  view.isFitted = false;
  place();
}

// Moves the last of these states that is drawn into sight, if it is not there.
export function reveal(keys) {
  const box = lastDrawn(keys);
  if (!box) return;
  const isBeside = box.right < 0 || box.left > canvas.clientWidth;
  if (isBeside || box.bottom < 0 || box.top > canvas.clientHeight) centre(box);
}

// Where on the canvas the last of these states that is drawn stands.
function lastDrawn(keys) {
  const outline = states.get(keys.findLast((key) => states.has(key)))?.[0].querySelector(".box");
  if (!outline) return null;
  const [x, y, width, height] = ["x", "y", "width", "height"].map((name) => Number(outline.getAttribute(name)));
  const [origin, { scale }] = [svg.viewBox.baseVal, view];
  return new DOMRect(view.x + (x - origin.x) * scale, view.y + (y - origin.y) * scale, width * scale, height * scale);
}

function centre(box) {
  if (!box) return;
  view.x += (canvas.clientWidth - box.left - box.right) / 2;
  view.y += (canvas.clientHeight - box.top - box.bottom) / 2;
  place();
}

function rowKeys(element) {
  return (element.dataset.row ?? element.dataset.rows).split(" ").filter(Boolean);
}

function index(selector, keysOf) {
  const found = new Map();
  for (const element of svg?.querySelectorAll(selector) ?? []) {
    for (const key of keysOf(element)) found.set(key, (found.get(key) ?? []).concat(element));
  }
  return found;
}

function paint(name, marked, isOn) {
  const elements = [marked.states.map((key) => states.get(key)), marked.rows.map((key) => rows.get(key))];
  for (const element of elements.flat(2)) element?.classList.toggle(name, isOn);
}

function place() {
  if (svg) svg.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
}

function click(target) {
  const row = target.closest("[data-row], [data-rows]");
  const state = target.closest("[data-state]")?.dataset.state;
  if (target.closest(".toggle")) handlers.toggle(state);
  else if (row && rowKeys(row).length) handlers.select({ rows: rowKeys(row) });
  else handlers.select(state ? { states: [state] } : null);
}

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  const frame = canvas.getBoundingClientRect();
  const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 5 : 1);
  zoom(Math.exp(-pixels / 500), event.clientX - frame.left, event.clientY - frame.top);
});

canvas.addEventListener("pointerdown", (down) => {
  if (down.button !== 0) return;
  const start = { ...view };
  let isDrag = false;
  canvas.setPointerCapture(down.pointerId);
  canvas.onpointermove = (move) => {
    const [dx, dy] = [move.clientX - down.clientX, move.clientY - down.clientY];
    isDrag ||= Math.hypot(dx, dy) > 4;
    if (!isDrag) return;
    Object.assign(view, { x: start.x + dx, y: start.y + dy, isFitted: false });
    place();
  };
  canvas.onpointerup = canvas.onpointercancel = (up) => {
    canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = null;
    if (!isDrag && up.type === "pointerup") click(down.target);
  };
});

new ResizeObserver(() => view.isFitted && fit()).observe(canvas);
