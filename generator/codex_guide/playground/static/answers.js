// Ask the worker about the sheet, and show what it says.
import { byId, fill } from "./dom.js";
import { showMarks } from "./editor.js";
import { engine, EngineError } from "./engine.js";
import { settings, state } from "./state.js";

const slots = byId("slots");
engine.watchProgress((fraction) => {
  byId("loading").hidden = fraction === null;
  byId("progress").value = fraction ?? 0;
});
let marks = [];
let isAsking = false;
let next = null;

// The reply; it has `error`, for the reader, if there is no other.
export async function ask(op, request = {}) {
  try {
    return await engine.ask({ op, sheet: state.sheet, active: state.active, ...request });
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    return { error: settings.messages[error.message], canRetry: error.message !== "missing" };
  }
}

// Edits that arrive while the worker is busy are answered together, and only the last is shown.
export async function refresh(afterwards = () => {}) {
  next = afterwards;
  if (isAsking) return;
  isAsking = true;
  let view, callback;
  while (next) {
    [callback, next] = [next, null];
    view = await ask("view");
  }
  isAsking = false;
  show(view);
  if (!view.error) callback(view);
}

// The answers on the page are about other text, until the worker replies.
export function markStale() {
  slots.setAttribute("aria-busy", "true");
}

export function showFileMarks() {
  showMarks(marks.filter(([file]) => file === state.file));
}

function show(view) {
  byId("problem").hidden = !view.error;
  byId("problem-text").textContent = view.error ?? "";
  byId("retry").hidden = !view.canRetry;
  // The answers that came with the page stay for as long as they are about the text in it.
  slots.hidden = Boolean(view.error) && (slots.hasAttribute("aria-busy") || slots.hidden);
  slots.removeAttribute("aria-busy");
  marks = view.marks ?? [];
  showFileMarks();
  if (view.error) return;
  for (const slot of document.querySelectorAll("[data-slot]")) {
    fill(slot, view.slots[slot.dataset.slot]);
  }
  for (const [name, text] of Object.entries(view.placeholders)) {
    byId("machine").querySelector(`[name=${name}]`).placeholder = text;
  }
  byId("trust").value = view.trust;
  fill(byId("announcement"), [view.announcement]);
  document.getElementById("pg").dataset.live = "";
}
