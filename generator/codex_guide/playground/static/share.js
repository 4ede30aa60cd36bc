// The share dialog. Python decides what a link holds; this shows it and copies it.
import { ask, retry } from "./answers.js";
import { byId, fill, listen, onClick } from "./dom.js";
import { engine } from "./engine.js";
import { settings } from "./state.js";

const dialog = byId("dialog");
const link = byId("link");
let latestRequest = 0;

function showLink(fragment) {
  link.value = fragment && new URL(`${location.pathname}#${fragment}`, location.href);
  link.disabled = !fragment;
  byId("copy").disabled = !fragment;
  byId("copied").textContent = "";
}

// The reader stays at the line that they have just ticked.
function showPreview(nodes) {
  const checklist = () => dialog.querySelector(".pg-checklist");
  const scrolled = checklist()?.scrollTop ?? 0;
  const focusedKey = document.activeElement.value;
  fill(byId("preview"), nodes);
  checklist()?.scrollTo(0, scrolled);
  const boxes = [...dialog.querySelectorAll("[type=checkbox]")];
  boxes.find((box) => box.value === focusedKey)?.focus({ preventScroll: true });
}

function showProblem(text, canRetry) {
  const attributes = { type: "button", class: "pg-button", "data-retry": "" };
  const buttons = canRetry ? [["button", attributes, [settings.messages.retry]]] : [];
  showPreview([["div", { class: "pg-notice", role: "alert" }, [["p", {}, [text]], ...buttons]]]);
}

function showStall() {
  if (dialog.open && engine.isStalled) showProblem(settings.messages.stalled, true);
}

async function preview() {
  const request = ++latestRequest;
  const ticked = [...dialog.querySelectorAll(":checked")].map((box) => box.value);
  showLink("");
  showStall();
  const reply = await ask("share", { ticked });
  if (request !== latestRequest) return;
  showLink(reply.fragment ?? "");
  if (reply.error) showProblem(reply.error, reply.canRetry);
  else showPreview(reply.preview);
}

// This removes the boxes, so each opening of the dialog starts with no line ticked.
function startPreview() {
  showPreview([["progress", { "aria-labelledby": "pg-share-title" }, []]]);
  preview();
}

async function copy() {
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    byId("copied").textContent = settings.messages["share.copied"];
  } catch {
    byId("copied").textContent = settings.messages["share.copy-failed"];
  }
}

export function setUpSharing() {
  listen(byId("share"), "click", () => {
    dialog.showModal();
    startPreview();
  });
  listen(byId("preview"), "change", preview);
  onClick(dialog, "[data-retry]", () => {
    retry();
    startPreview();
  });
  listen(engine, "change", showStall);
  listen(byId("copy"), "click", copy);
  listen(byId("close"), "click", () => dialog.close());
}
