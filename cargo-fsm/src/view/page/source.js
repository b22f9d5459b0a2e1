// The drawer that shows a machine's source.

import { byId, make } from "./common.js";

const KEYWORDS = `machine states events transitions observe checks initial accept parallel final if else do let
  pub async await mut match for in return push pop defer best weighted history deep_history after every done`;
const TOKENS = new RegExp(
  [
    String.raw`(?<comment>//.*)`,
    String.raw`(?<literal>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|\b\d\w*(?:\.\d\w*)?)`,
    String.raw`(?<keyword>=>|(?<![.\w])(?:${KEYWORDS.split(/\s+/).join("|")})\b)`,
    String.raw`(?<type>\b[A-Z]\w*)`,
  ].join("|"),
  "g",
);

// Shows a machine's lines, and highlights these ranges of them.
export function show(machine, ranges) {
  const isChosen = (number) => ranges.some(([first, last]) => first <= number && number <= last);
  const lines = machine.source.map(([number, text]) =>
    make(isChosen(number) ? "div.line.chosen" : "div.line", {}, make("span.number", {}, number), coloured(text)),
  );
  const [drawer, line] = [byId("source-lines"), ranges[0]?.[0] ?? machine.line];
  byId("source").hidden = false;
  byId("source-place").textContent = `${machine.file}:${line}`;
  drawer.replaceChildren(...lines);
  drawer.scrollTop = (drawer.querySelector(".chosen")?.offsetTop ?? 0) - 40;
}

export function hide() {
  byId("source").hidden = true;
}

export function coloured(text) {
  const parts = [];
  let end = 0;
  for (const match of text.matchAll(TOKENS)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name]);
    parts.push(text.slice(end, match.index), make(`span.${kind}`, {}, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, text.slice(end)];
}
