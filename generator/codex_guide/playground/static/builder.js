// "Build my config": send the form to the worker, and show its answer. Nothing is stored or sent away.
import { fill } from "./dom.js";
import { engine, EngineError } from "./engine.js";

const byId = (name) => document.getElementById(`pb-${name}`);
const root = document.getElementById("pb");
const field = (name) => root.querySelector(`[name="${name}"]`);
const says = (key) => root.getAttribute(`data-says-${key}`);
const boxes = [...root.querySelectorAll('[name="recipe"]')];
let copies = [];
let isAsking = false;
let isStale = false;

// A recipe that cannot do without a value is sent with an empty one, so that the reader is told.
function choicesOf(box) {
  const input = box.closest(".pb-choice").querySelector('[name="values"]');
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

// A recipe's page links here with its name.
const linked = new URLSearchParams(location.search).getAll("recipe");
if (linked.length) for (const box of boxes) box.checked = linked.includes(box.value);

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
