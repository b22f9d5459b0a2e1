// Joins the parts of the page, and follows the files.

import * as canvas from "./canvas.js";
import { ask, askLatest, byId, isPressed, make, notify, press } from "./common.js";
import * as machines from "./machines.js";
import * as replay from "./replay.js";
import * as simulate from "./simulate.js";
import * as source from "./source.js";

const POLL_MILLISECONDS = 300;
const askDiagram = askLatest();

let status = {};
let listed = [];
let machine = null;
let drawnId = null;
let tab = null;
let selection = null;
// The folded states, and those whose inner machine is open.
let toggled = new Set();

async function watch() {
  const next = await ask("status").catch(() => null);
  setTimeout(watch, POLL_MILLISECONDS);
  document.body.classList.toggle("offline", !next);
  if (!next || JSON.stringify(next) === JSON.stringify(status)) return;
  const isSameSource = next.sources === status.sources && next.recording?.tables === status.recording?.tables;
  const isSame = isSameSource && next.recording?.id === status.recording?.id;
  status = next;
  tab ??= status.opensRecording ? "replay" : "simulate";
  listed = await machines.reload();
  if (!isSame || !machine) return open();
  machine = await machines.describe(machine.id);
  showCoverage();
  if (tab === "replay") return openTab(tab);
}

// Opens the machine that the address names, or else the busiest of the recording, or else the first.
async function open() {
  const busiest = listed.toSorted((a, b) => b.steps - a.steps)[0];
  const wanted = decodeURIComponent(location.hash.slice(1)) || machine?.id;
  const id = (listed.find((entry) => entry.id === wanted) ?? (tab === "replay" ? busiest : listed[0]))?.id;
  if (!id) {
    canvas.show(null);
    return notify("This workspace has no machine yet. Save a file with an fsm! in it, and it will appear here.");
  }
  const previous = machine;
  machines.choose(id);
  machine = await machines.describe(id);
  if (previous?.id !== id || previous.shape !== machine.shape) {
    toggled = new Set(previous?.id === id ? carriedOver(previous) : machine.folded);
    selection = null;
  }
  document.title = `${machine.name} · cargo fsm`;
  byId("name").textContent = machine.name;
  byId("place").textContent = `${machine.file}:${machine.line}`;
  showProblems();
  showCoverage();
  await Promise.all([draw(true), select(selection), openTab(tab)]);
}

// The toggled states of an earlier version of the machine, by their positions in this one.
function carriedOver(previous) {
  const names = [...toggled].map((key) => previous.states[key]?.name);
  return machine.states.flatMap(({ name }, position) => (names.includes(name) ? [String(position)] : []));
}

async function draw(keepsView) {
  const { svg, error } = await askDiagram("diagram", { machine: machine.id, toggled: [...toggled], agent: machines.agent });
  canvas.show(svg, keepsView && drawnId === machine.id);
  drawnId = machine.id;
  notify(error);
}

function openTab(name) {
  tab = name;
  for (const other of ["simulate", "replay"]) {
    byId(other).hidden = other !== tab;
    byId(`${other}-tab`).ariaSelected = String(other === tab);
  }
  (tab === "replay" ? simulate : replay).close();
  return machine && (tab === "replay" ? replay : simulate).open(machine, status.recording);
}

// Selects states or rows, or with `null` nothing, and shows their source.
async function select(parts) {
  selection = parts;
  canvas.mark("selected", parts ?? {});
  if (!parts) return source.hide();
  const keys = parts.states ?? parts.rows ?? [];
  const found = await Promise.all(keys.map((key) => machines.locate(machine, key)));
  const ranges = found.map(([owner, position]) => (parts.states ? owner.states : owner.rows)[position].lines);
  source.show(found[0]?.[0] ?? machine, parts.lines ?? ranges.filter(Boolean));
}

function showProblems() {
  const card = ({ title, message, line, isError, counterexample }) => {
    const play = async () => {
      await openTab("simulate");
      simulate.play(counterexample);
    };
    return make(
      isError ? "div.problem.error" : "div.problem",
      {},
      make("b", {}, title),
      make("button.link", { onclick: () => select({ lines: [[line, line]] }) }, `line ${line}`),
      make("p", {}, message.split("`").map((part, at) => (at % 2 ? make("code", {}, part) : part))),
      counterexample && make("button.play", { onclick: play }, "Play the counterexample"),
    );
  };
  byId("problems").hidden = !machine.problems.length;
  byId("problems").replaceChildren(...machine.problems.map(card));
  for (const [name, isError] of [["warned", false], ["failed", true]]) {
    const problems = machine.problems.filter((problem) => problem.isError === isError);
    const keys = (part) => problems.flatMap((problem) => problem[part].map(String));
    canvas.mark(name, { states: keys("states"), rows: keys("rows") });
  }
}

function showCoverage() {
  const isOn = !!status.recording && isPressed(byId("coverage"));
  const keys = (hasFired) => (isOn ? machine.coverage.filter((row) => row[1] === hasFired).map(([key]) => key) : []);
  canvas.mark("covered", { rows: keys(true) });
  canvas.mark("uncovered", { rows: keys(false) });
  const own = (hasFired) => keys(hasFired).filter((key) => !key.includes(".")).length;
  byId("coverage").hidden = !status.recording;
  byId("legend").hidden = !isOn;
  byId("legend").replaceChildren(
    make("span.covered", {}, `${own(true)} fired`),
    make("span.uncovered", {}, `${own(false)} never fired`),
  );
}

function foldAll(isFolded) {
  const parents = machine.states.flatMap(({ hasChildren }, position) => (hasChildren ? [String(position)] : []));
  const hosts = machine.states.flatMap(({ inner }, position) => (inner ? [String(position)] : []));
  toggled = new Set(isFolded ? parents : hosts);
  draw(false);
}

replay.handlers.chooseAgent = async (agent) => {
  const { id, states } = machine;
  if (!states.some(({ inner }) => inner)) return;
  machines.chooseAgent(agent);
  const described = await machines.describe(id);
  if (machine.id !== id) return;
  machine = described;
  showCoverage();
  const mayDiffer = ({ inner }, position) => inner && (inner !== states[position]?.inner || toggled.has(`${position}`));
  if (machine.states.some(mayDiffer)) await Promise.all([draw(true), select(null)]);
};
canvas.handlers.select = select;
canvas.handlers.toggle = (key) => {
  if (!toggled.delete(key)) toggled.add(key);
  draw(true);
};
byId("place").onclick = () => select({ lines: [] });
byId("close-source").onclick = () => select(null);
byId("simulate-tab").onclick = () => openTab("simulate");
byId("replay-tab").onclick = () => openTab("replay");
byId("fold-all").onclick = () => foldAll(true);
byId("open-all").onclick = () => foldAll(false);
byId("zoom-in").onclick = () => canvas.zoom(1.3);
byId("zoom-out").onclick = () => canvas.zoom(1 / 1.3);
byId("fit").onclick = canvas.fit;
byId("coverage").onclick = () => {
  press(byId("coverage"), !isPressed(byId("coverage")));
  showCoverage();
};
addEventListener("hashchange", open);
addEventListener("keydown", (event) => event.key === "Escape" && select(null));
addEventListener("unhandledrejection", (event) => notify(event.reason.message));
watch();
