// Shows steps, which look the same whether they were simulated or recorded.

import * as canvas from "./canvas.js";
import { formatTime, make } from "./common.js";
import { coloured } from "./source.js";

const VERBS = {
  event: "event",
  row: "fired",
  refused: "refused",
  exit: "left",
  enter: "entered",
  pause: "paused",
  resume: "resumed",
  inner: "inside",
};

// Lists steps. The one at `current` is shown in full, and on the picture.
export function list(container, steps, current, choose) {
  const cards = steps.map((step, position) => card(step, position === current, () => choose(position)));
  container.replaceChildren(...cards);
  const chosen = cards[current];
  if (chosen) {
    const slack = Math.max(container.clientHeight - chosen.offsetHeight, 0);
    container.scrollTop = chosen.offsetTop - slack / 2;
  }
  light(steps[current]);
}

// Marks on the picture what a step did, and where it ended.
export function light(step) {
  const keys = (kind) => (step?.notes ?? []).filter((note) => note.kind === kind).map((note) => note.key);
  canvas.mark("pointed");
  canvas.mark("active", { states: step?.active });
  canvas.mark("paused", { states: step?.paused });
  canvas.mark("left", { states: keys("exit") });
  canvas.mark("fired", { rows: keys("row") });
  canvas.mark("refused", { rows: keys("refused") });
  canvas.reveal(step?.active ?? []);
}

function card(step, isCurrent, onclick) {
  const head = make(
    "button.head",
    { onclick },
    make("span.time", {}, step.time !== null && formatTime(step.time)),
    make("span.cause", { title: step.cause }, step.cause),
    make(`span.result.${step.outcome}`, { title: step.result }, step.result),
  );
  return make(isCurrent ? "div.step.current" : "div.step", {}, head, isCurrent && details(step));
}

function details(step) {
  // States that are left or entered together share a line.
  const groups = [];
  for (const note of step.notes) {
    const last = groups.at(-1);
    const isState = ["exit", "enter", "pause", "resume"].includes(note.kind);
    if (isState && last?.[0].kind === note.kind && last[0].depth === note.depth) last.push(note);
    else groups.push([note]);
  }
  const waiting = step.waiting.map((note, position) => line([note], position ? "" : "waits for"));
  return make("div.notes", {}, groups.map((group) => line(group, VERBS[group[0].kind])), waiting);
}

function line(notes, verb) {
  const { kind, depth } = notes[0];
  const isRow = ["row", "refused", "waiting"].includes(kind);
  const parts = notes.map(({ key, text }) => {
    if (!key) return make("span", {}, text);
    const part = isRow ? { rows: [key] } : { states: [key] };
    const properties = {
      onclick: () => canvas.handlers.select(part),
      onpointerenter: () => canvas.mark("pointed", part),
      onpointerleave: () => canvas.mark("pointed"),
    };
    return make(isRow ? "button.code" : "button.chip", properties, isRow ? coloured(text) : text);
  });
  const element = make(`div.note.${kind}`, {}, make("span.verb", {}, verb), make("span.what", {}, parts));
  element.style.marginLeft = `${depth * 14}px`;
  return element;
}
