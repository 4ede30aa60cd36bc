// Nothing in the playground parses markup, so no text can become any.

// From guard.js.
export const guard = window.playgroundGuard;

export const byId = (name) => document.getElementById(`pg-${name}`);

// A node is a string, or [tag, attributes, children].
export function build(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, children] = node;
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.map(build));
  return element;
}

const filledWith = new WeakMap();

// Leaves an unchanged element alone, so that focus and selection stay where they are.
export function fill(element, nodes) {
  const json = JSON.stringify(nodes);
  if (filledWith.get(element) === json) return;
  filledWith.set(element, json);
  element.replaceChildren(...nodes.map(build));
}

// The guard removes these listeners before it loads the scripts again.
export function listen(target, type, callback, options = {}) {
  target.addEventListener(type, callback, { ...options, signal: guard.signal });
}

const isPaste = ({ inputType }) => ["insertFromPaste", "insertFromDrop"].includes(inputType);

// Calls back for finished text only: half-composed Chinese is not yet what the reader means.
export function onEdit(element, callback) {
  listen(element, "input", (event) => event.isComposing || callback(event.target, isPaste(event)));
  listen(element, "compositionend", (event) => callback(event.target));
}

export function onClick(element, selector, callback) {
  listen(element, "click", (event) => {
    const target = event.target.closest(selector);
    if (target) callback(target.dataset);
  });
}

const property = (control) => (control.type === "checkbox" ? "checked" : "value");

export const controlValue = (control) => control[property(control)];

export function valuesIn(container) {
  const controls = [...container.querySelectorAll("[name]")];
  return Object.fromEntries(controls.map((control) => [control.name, controlValue(control)]));
}

export function showValues(container, values) {
  for (const control of container.querySelectorAll("[name]")) {
    const value = values[control.name];
    if (controlValue(control) !== value) control[property(control)] = value;
  }
}
