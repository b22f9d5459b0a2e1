// The panel and the timeline of a recording.

import { askLatest, byId, count, formatTime, isPressed, make, press } from "./common.js";
import * as steps from "./steps.js";

// How many steps are listed on each side of the current one.
const NEIGHBOURS = 30;
const [askAgents, askTimeline, askSteps] = [askLatest(), askLatest(), askLatest()];

let machine = null;
let agent = null;
let timeline = null;
let position = 0;
let player = null;

export const handlers = { chooseAgent() {} };

// Shows a machine's agents, also after the recording has grown.
export async function open(next, recording) {
  if (machine?.id !== next.id || machine.recordingId !== recording?.id) agent = null;
  machine = { ...next, recordingId: recording?.id };
  const found = recording && (await askAgents("agents", { machine: machine.id, filter: byId("find-agent").value }));
  const note = !recording
    ? "There is no recording. Make one with “cargo fsm record -- run”, and it will appear here."
    : found.total === 0
      ? "The recording has no agent of this machine."
      : recording.warning;
  byId("recording-note").hidden = !note;
  byId("recording-note").textContent = note ?? "";
  byId("picker").hidden = !found?.total;
  if (!found?.total) {
    close();
    return steps.list(byId("recorded-steps"), [], 0);
  }
  byId("find-agent").hidden = found.total <= 5;
  if (agent === null) choose(found.agents[0]?.id ?? null);
  listAgents(found);
  if (agent !== null) await loadTimeline();
}

export function close() {
  pause();
  timeline = null;
  byId("timeline").hidden = true;
}

function choose(id) {
  [agent, position] = [id, 0];
  handlers.chooseAgent(id);
}

function listAgents(found) {
  const button = ({ id, name, steps }) => {
    const onclick = () => {
      choose(id);
      listAgents(found);
      loadTimeline();
    };
    const properties = { onclick, title: name, ariaCurrent: String(id === agent) };
    return make("button.entry", properties, make("span", {}, name), make("small", {}, count(steps, "step")));
  };
  const rest = found.matching - found.agents.length;
  const more = rest > 0 ? [make("p.hint", {}, `and ${count(rest, "other")}`)] : [];
  byId("agents").replaceChildren(...found.agents.map(button), ...more);
}

async function loadTimeline() {
  timeline = await askTimeline("timeline", { agent });
  byId("timeline").hidden = false;
  byId("track").ariaValueMax = timeline.steps;
  byId("bands").replaceChildren(...timeline.bands.map(band));
  const named = new Map(timeline.bands.filter(({ state }) => state !== null).map(({ state, name }) => [state, name]));
  const keys = [...named].sort(([a], [b]) => a - b).map(([state, name]) => tinted(make("span", {}, name), state));
  byId("colours").replaceChildren(...keys);
  await go(isPressed(byId("follow")) ? Infinity : position);
}

// A stretch of the timeline in which one state is the active one of its lane.
function band({ state, name, lane, lanes, from, to }) {
  const isWide = (to - from) * byId("bands").clientWidth > name.length * 6.5 + 8;
  const element = make(state === null ? "div.band.blurred" : "div.band", { title: name }, isWide && name);
  const percent = (share) => `${100 * share}%`;
  const [left, width, top, height] = [from, to - from, lane / lanes, 1 / lanes].map(percent);
  Object.assign(element.style, { left, width, top, height });
  return tinted(element, state);
}

function tinted(element, state) {
  // The golden angle keeps the colours of neighbouring states apart.
  element.style.setProperty("--hue", (state * 137.5 + 20) % 360);
  return element;
}

async function go(wanted) {
  position = Math.max(Math.min(wanted, timeline.steps - 1), 0);
  const from = Math.max(position - NEIGHBOURS, 0);
  const found = await askSteps("steps", { agent, from, count: 2 * NEIGHBOURS + 1, current: position });
  if (!timeline) return;
  steps.list(byId("recorded-steps"), found.steps, position - from, (offset) => jump(from + offset));
  const time = formatTime(found.steps[position - from].time);
  const [number, total] = [position + 1, timeline.steps].map((number) => number.toLocaleString("en"));
  byId("position").textContent = `step ${number} of ${total}, at ${time} of ${formatTime(timeline.time)}`;
  byId("cursor").style.left = `${100 * found.place}%`;
  byId("track").ariaValueNow = position + 1;
}

// Goes to a step that the person chose.
function jump(wanted) {
  pause();
  press(byId("follow"), false);
  go(wanted);
}

function pause() {
  clearInterval(player);
  player = null;
  byId("play").textContent = "Play";
}

function play() {
  jump(position + 1 < timeline.steps ? position + 1 : 0);
  byId("play").textContent = "Pause";
  player = setInterval(() => (position + 1 < timeline.steps ? go(position + 1) : pause()), 600);
}

function drag(event) {
  const track = byId("track").getBoundingClientRect();
  const place = (event.clientX - track.left) / track.width;
  const step = place >= 0.999 ? timeline.steps - 1 : (timeline.stops.findLast(([at]) => at <= place)?.[1] ?? 0);
  if (step !== position) jump(step);
}

byId("track").onpointerdown = (event) => {
  byId("track").setPointerCapture(event.pointerId);
  drag(event);
};
byId("track").onpointermove = (event) => byId("track").hasPointerCapture(event.pointerId) && drag(event);
byId("back").onclick = () => jump(position - 1);
byId("forward").onclick = () => jump(position + 1);
byId("play").onclick = () => (player ? pause() : play());
byId("follow").onclick = () => {
  pause();
  press(byId("follow"), !isPressed(byId("follow")));
  if (isPressed(byId("follow"))) go(Infinity);
};
byId("find-agent").oninput = async ({ target }) =>
  listAgents(await askAgents("agents", { machine: machine.id, filter: target.value }));

addEventListener("keydown", (event) => {
  const wanted = { ArrowLeft: position - 1, ArrowRight: position + 1, Home: 0, End: Infinity }[event.key];
  if (!timeline || wanted === undefined || event.altKey || event.target.matches("input")) return;
  event.preventDefault();
  jump(wanted);
});
