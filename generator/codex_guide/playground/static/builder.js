// "Build my config": send the form to the worker, and show its answer. Nothing is sent away.
import { fill } from "./dom.js";
import { engine, EngineError } from "./engine.js";

const byId = (name) => document.getElementById(`pb-${name}`);
const root = document.getElementById("pb");
const field = (name) => root.querySelector(`[name="${name}"]`);
const says = (key) => root.getAttribute(`data-says-${key}`);
const boxes = [...root.querySelectorAll('[name="recipe"]')];
const KEPT = "guide-builder";
let copies = [];
let isAsking = false;
let isStale = false;

const valuesOf = (box) => box.closest(".pb-choice").querySelector('[name="values"]');

// A recipe that cannot do without a value is sent with an empty one, so that the reader is told.
function choicesOf(box) {
  const input = valuesOf(box);
  const values = (input?.value ?? "").split("\n").filter((line) => line.trim());
  if (values.length) return values.map((value) => `${box.value}=${value}`);
  return [input?.required ? `${box.value}=` : box.value];
}

function order() {
  const { platform, release } = document.documentElement.dataset;
  return {
    recipes: boxes.filter((box) => box.checked).flatMap(choicesOf),
    platform: platform || "linux",
    release: release || root.dataset.release,
    config: field("config").value,
    project: field("project").value,
    is_shared: field("shared").checked,
  };
}

// Only the newest state of the form is ever shown.
async function update() {
  byId("answer").setAttribute("aria-busy", "true");
  isStale = true;
  if (isAsking) return;
  isAsking = true;
  try {
    let reply;
    while (isStale) {
      isStale = false;
      reply = await engine.ask({ op: "build", order: order() });
    }
    show(reply);
  } catch (error) {
    show({ error: says(error instanceof EngineError ? error.message : "stopped") }, true);
  } finally {
    isAsking = false;
  }
}

function show({ nodes = [], error = "", gist = error, copies: texts = [] }, canRetry = false) {
  copies = texts;
  fill(byId("answer"), nodes);
  byId("answer").removeAttribute("aria-busy");
  byId("gist").textContent = gist;
  byId("show").hidden = !nodes.length;
  showProblem(error, canRetry);
}

function showProblem(text, canRetry) {
  const [message, retry] = byId("problem").children;
  byId("problem").hidden = !text;
  message.textContent = text;
  retry.hidden = !canRetry;
}

async function copy(button) {
  const note = button.parentElement.querySelector("[role=status]") ?? document.createElement("span");
  note.role = "status";
  button.before(note);
  const text = copies[button.dataset.copy];
  try {
    await navigator.clipboard.writeText(text);
    note.textContent = says("copied");
  } catch {
    // Without HTTPS there is no clipboard. The reader asked for the text, so it may be shown.
    const listing = button.closest(".pb-file").querySelector("pre");
    listing.textContent = text;
    getSelection().selectAllChildren(listing);
    note.textContent = says("copy-failed");
  }
}

function tick(choices) {
  for (const box of boxes) {
    const own = choices.filter((choice) => choice.split("=")[0] === box.value);
    box.checked = own.length > 0;
    const input = valuesOf(box);
    if (input) input.value = own.map((choice) => choice.slice(box.value.length + 1)).join("\n");
  }
}

// This tab keeps the form for a reload, or another language. What may hold a token is not kept:
// the pasted config, and an address with a login or a query.
function keep() {
  const { recipes, project, is_shared } = order();
  const plain = recipes.map((choice) => (/:\/\/(?!git@)[^/]*@|:\/\/.*\?/.test(choice) ? choice.split("=")[0] : choice));
  try {
    sessionStorage.setItem(KEPT, JSON.stringify({ recipes: plain, project, is_shared }));
  } catch {
    // Storage is blocked. The form still works.
  }
}

function restore() {
  try {
    const { recipes, project, is_shared } = JSON.parse(sessionStorage.getItem(KEPT));
    tick(recipes);
    field("project").value = project;
    field("shared").checked = is_shared;
  } catch {
    // Nothing was kept.
  }
  // A recipe's page links here with its choices. A reload must not bring them back.
  const linked = new URLSearchParams(location.search).getAll("recipe");
  if (linked.length) {
    tick(linked);
    keep();
    history.replaceState(history.state, "", location.pathname + location.hash);
  }
}

restore();
byId("form").addEventListener("input", keep);
byId("form").addEventListener("input", (event) => event.isComposing || update());
byId("form").addEventListener("compositionend", update);
document.addEventListener("guide-machine", update);
byId("answer").addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (button) copy(button);
});
byId("problem").querySelector("button").addEventListener("click", () => {
  engine.restartIfStalled();
  update();
});
engine.addEventListener("change", () => {
  if (engine.progress === null) return;
  showProblem(engine.isStalled ? says("stalled") : "", true);
  byId("gist").textContent = `${says("loading")} ${Math.min(99, Math.round(engine.progress * 4) * 25)}%`;
});
window.addEventListener("beforeunload", (event) => {
  if (field("config").value.trim()) event.preventDefault();
});
update();
