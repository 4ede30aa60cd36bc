// Ask the worker about the sheet, and show what it says.
import { byId, fill, guard } from "./dom.js";
import { engine, EngineError } from "./engine.js";
import { holdScrollPosition } from "./reveal.js";
import { settings, state } from "./state.js";

const slots = byId("slots");
let marks = [];
let isAsking = false;
let next = null;
let wasStalled = false;

export function showLoading() {
  byId("loading").hidden = engine.progress === null;
  byId("progress").value = engine.progress ?? 0;
  if (engine.isStalled !== wasStalled && !guard.hasFailed) {
    guard.showProblem(engine.isStalled ? settings.messages.stalled : "");
  }
  wasStalled = engine.isStalled;
}

// The reply; it has `error`, for the reader, if there is no other.
export async function ask(op, request = {}) {
  try {
    const { release } = document.documentElement.dataset;
    return await engine.ask({ op, sheet: state.sheet, active: state.active, release, ...request });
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
  try {
    while (next) {
      [callback, next] = [next, null];
      view = await ask("view");
    }
  } finally {
    isAsking = false;
  }
  const isOpeningLink = byId("question").inert;
  if (guard.hasFailed || isOpeningLink) return;
  show(view);
  if (!view.error) callback(view);
}

export function retry() {
  engine.restartIfStalled();
  refresh();
}

// The answers on the page are about other text, until the worker replies.
export function markStale() {
  slots.setAttribute("aria-busy", "true");
  // While Python loads, the reply is not a moment away.
  if (engine.progress !== null) guard.showAnswers(false);
}

export function showFileMarks() {
  const mark = ([, line, kind]) => ["i", { "data-kind": kind, style: `--line:${line}` }, []];
  fill(byId("marks"), marks.filter(([file]) => file === state.file).map(mark));
}

function show(view) {
  holdScrollPosition();
  guard.showProblem(view.error ?? "", Boolean(view.canRetry));
  marks = view.marks ?? [];
  showFileMarks();
  if (!view.error) showView(view);
  // The answers that came with the page stay for as long as they are about the text in it.
  else if (slots.hasAttribute("aria-busy")) guard.showAnswers(false);
  slots.removeAttribute("aria-busy");
}

function showView(view) {
  for (const slot of document.querySelectorAll("[data-slot]")) {
    fill(slot, view.slots[slot.dataset.slot]);
  }
  for (const [name, text] of Object.entries(view.placeholders)) {
    byId("machine").querySelector(`[name=${name}]`).placeholder = text;
  }
  byId("trust").value = view.trust;
  if (byId("announcement").textContent !== view.announcement) {
    byId("announcement").textContent = view.announcement;
  }
  guard.showAnswers(true);
  document.getElementById("pg").dataset.live = "";
}
