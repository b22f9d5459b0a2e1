// The list of machines, and what the server knows about each.

import { ask, byId, count, make } from "./common.js";

let listed = [];
// Those of the files in which no machine can be read.
let mistakes = [];
let current = null;
let described = new Map();
// The agent that is being replayed. The inner machines of a generic machine are those that it had.
export let agent = null;

// Fetches the list anew, and forgets what was known.
export async function reload() {
  ({ machines: listed, mistakes } = await ask("machines"));
  listed.sort((a, b) => a.isRecordedOnly - b.isRecordedOnly || folderOf(a).localeCompare(folderOf(b)));
  described = new Map();
  draw();
  return listed;
}

export function choose(id) {
  current = id;
  draw();
  byId("machines").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
}

export function chooseAgent(id) {
  agent = id;
  described = new Map();
}

export function describe(id) {
  if (!described.has(id)) described.set(id, ask("machine", { machine: id, agent }));
  return described.get(id);
}

// The machine that the key of a state or a row leads to, and the position in it.
export async function locate(machine, key) {
  const path = key.split(".");
  for (const state of path.slice(0, -1)) machine = await describe(machine.states[state].inner);
  return [machine, Number(path.at(-1))];
}

// `agents/butler/mod.rs` is listed with `agents/player.rs`.
function folderOf({ file, isRecordedOnly }) {
  const parts = file.split(/[\\/]/);
  return isRecordedOnly ? "only in the recording" : parts.slice(0, parts.at(-1) === "mod.rs" ? -2 : -1).join("/");
}

function draw() {
  const filter = byId("find-machine").value.toLowerCase();
  const matching = listed.filter(({ name, file }) => `${name} ${file}`.toLowerCase().includes(filter));
  const entries = mistakes.map((mistake) => make("p.mistake", {}, mistake));
  let folder = null;
  for (const machine of matching) {
    const [{ id, name, file, line, agents, hasMistake }, own] = [machine, folderOf(machine)];
    if (own !== folder) entries.push(make("h2", { title: own }, make("bdi", {}, (folder = own) || ".")));
    const properties = { href: `#${encodeURIComponent(id)}`, title: `${file}:${line}`, ariaCurrent: String(id === current) };
    const badge = hasMistake
      ? make("small.error", { title: "It has a mistake" }, "error")
      : agents > 0 && make("small.agents", { title: count(agents, "recorded agent") }, agents.toLocaleString("en"));
    entries.push(make("a.entry", properties, make("span", {}, name), badge));
  }
  byId("machines").replaceChildren(...entries);
}

byId("find-machine").oninput = draw;
