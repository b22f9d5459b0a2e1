// The simulator's panel. It keeps the person's moves, and the server says what follows from them.

import * as canvas from "./canvas.js";
import { askLatest, byId, formatTime, make } from "./common.js";
import { coloured } from "./source.js";
import * as steps from "./steps.js";

const WAITS = [0.1, 1, 10];
const ask = askLatest();

let machine = null;
// Each move is an input, and the answers to the questions that it led to.
let moves = [];
// The questions that are not asked again, by their ids, each with its answer.
let kept = new Map();
let keepsAnswers = true;
let player = null;

export async function open(next) {
  const isSame = machine?.id === next.id && machine.shape === next.shape;
  machine = next;
  if (!machine.canSimulate) {
    const reason = machine.isRecordedOnly ? "its source is not in this workspace" : "it has a mistake";
    byId("controls").replaceChildren(make("p.hint", {}, `It cannot be simulated, because ${reason}.`));
    return steps.list(byId("simulated-steps"), [], 0);
  }
  return isSame && moves.length ? run() : restart();
}

export function close() {
  clearTimeout(player);
  canvas.mark("asked");
}

// Shows the steps of a counterexample, one by one.
export function play(counterexample, shown = 1) {
  close();
  const back = make("button", { onclick: run }, "Back to the simulation");
  byId("controls").replaceChildren(make("h2", {}, "Counterexample"), back);
  listSteps(counterexample.slice(0, shown));
  if (shown < counterexample.length) player = setTimeout(play, 900, counterexample, shown + 1);
}

function listSteps(all, current = all.length - 1) {
  steps.list(byId("simulated-steps"), all, current, (position) => listSteps(all, position));
}

function restart() {
  kept = new Map();
  moves = [];
  return move("Start");
}

function move(input) {
  moves.push({ input, answers: [] });
  return runOrTakeBack();
}

// A move that the server refuses is not kept.
function runOrTakeBack() {
  return run().catch(async (error) => {
    if (moves.length > 1) await undo();
    else kept.clear();
    throw error;
  });
}

function undo() {
  moves.pop();
  return run();
}

async function run() {
  clearTimeout(player);
  const assumed = Object.fromEntries([...kept].map(([id, { answer }]) => [id, answer]));
  const simulation = await ask("simulate", { machine: machine.id, moves, assumed });
  // Kept answers become part of the move, so that it stays as it was when they change.
  moves.at(-1).answers = simulation.answers;
  const { question, events, timers } = simulation;
  byId("controls").replaceChildren(
    ...(question ? [questionCard(question)] : []),
    make("fieldset", { disabled: !!question }, eventButtons(events), clock(timers), keptAnswers()),
  );
  byId("undo").disabled = moves.length < 2;
  canvas.mark("asked", { rows: question?.row ? [question.row] : [] });
  listSteps(simulation.steps);
}

function questionCard(question) {
  const answer = (position) => {
    if (question.id && keepsAnswers) kept.set(question.id, { ...question, answer: position });
    moves.at(-1).answers.push(position);
    runOrTakeBack();
  };
  const onchange = (event) => (keepsAnswers = event.target.checked);
  return make(
    "div.question",
    { id: "question" },
    make("div.prompt", {}, question.prompt),
    make("div.code", {}, coloured(question.code)),
    make("div.buttons", {}, question.options.map((text, at) => make("button", { onclick: () => answer(at) }, text))),
    question.id &&
      make("label", {}, make("input", { type: "checkbox", checked: keepsAnswers, onchange }), "Keep this answer"),
  );
}

function eventButtons(events) {
  const button = ({ name, key, isAwaited }) =>
    make(isAwaited ? "button.event" : "button.event.idle", { onclick: () => move({ Event: key }) }, name);
  return events.length ? [make("h2", {}, "Events"), make("div.buttons", { id: "events" }, events.map(button))] : [];
}

function clock(timers) {
  const wait = (seconds) => make("button", { onclick: () => move({ Wait: seconds }) }, `+ ${formatTime(seconds)}`);
  const timer = ({ key, text, left, length }) => {
    const gauge = make("span.gauge");
    gauge.style.setProperty("--share", length ? 1 - left / length : 0);
    const properties = {
      title: "Wait until it is due",
      onclick: () => move({ Wait: left }),
      onpointerenter: () => canvas.mark("pointed", { rows: [key] }),
      onpointerleave: () => canvas.mark("pointed"),
    };
    const rest = make("span.rest", {}, formatTime(left));
    return make("button.timer", properties, make("span.code", {}, coloured(text)), rest, gauge);
  };
  return [make("h2", {}, "Time"), make("div.buttons", { id: "waits" }, WAITS.map(wait)), ...timers.map(timer)];
}

function keptAnswers() {
  const row = ([id, question]) => {
    const { prompt, code, options, answer } = question;
    const change = (next) => {
      question.answer = next;
      move({ Wait: 0 });
    };
    const forget = () => {
      kept.delete(id);
      run();
    };
    const control =
      options.join() === "Yes,No"
        ? make("input", { type: "checkbox", role: "switch", checked: !answer, onchange: () => change(1 - answer) })
        : make(
            "select",
            { onchange: ({ target }) => change(target.selectedIndex) },
            options.map((text, position) => make("option", { selected: position === answer }, text)),
          );
    const label = make("label", { title: prompt }, control, make("span.code", {}, coloured(code)));
    return make("div.kept", {}, label, make("button.link", { title: "Ask about it again", onclick: forget }, "✕"));
  };
  return kept.size ? [make("h2", {}, "Your answers"), ...[...kept].map(row)] : [];
}

byId("restart").onclick = () => machine.canSimulate && restart();
byId("undo").onclick = undo;
