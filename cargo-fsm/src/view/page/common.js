// What all parts of the page use.

export const byId = (id) => document.getElementById(id);

// Makes an element such as `div.step.current`. A string among its children is always text.
export function make(description, properties = {}, ...children) {
  const [tag, ...classes] = description.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

// Asks the server. An error carries its message.
export async function ask(question, body = {}) {
  const response = await fetch(`/api/${question}`, { method: "POST", body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

// Makes an `ask` whose promise never settles if a later call has been made by the time of its answer.
export function askLatest() {
  let latest = 0;
  return async (question, body) => {
    const own = ++latest;
    const answer = await ask(question, body);
    return own === latest ? answer : new Promise(() => {});
  };
}

export function notify(message) {
  byId("notice").hidden = !message;
  byId("notice").textContent = message ?? "";
}

export function formatTime(seconds) {
  if (seconds > 0 && seconds < 1) return `${+(seconds * 1000).toPrecision(3)} ms`;
  if (seconds < 120) return `${Number.isInteger(seconds) ? seconds : seconds.toFixed(2)} s`;
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  return hours ? `${hours} h ${minutes} min` : `${minutes} min ${rest} s`;
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const isPressed = (button) => button.getAttribute("aria-pressed") === "true";
export const press = (button, isOn) => button.setAttribute("aria-pressed", isOn);
