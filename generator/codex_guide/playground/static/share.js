// The share dialog. Python decides what a link holds; this shows it and copies it.
import { ask } from "./answers.js";
import { byId, fill } from "./dom.js";
import { settings, state } from "./state.js";

const dialog = byId("dialog");
const withQuestion = dialog.querySelector("[name=with-question]");
const link = byId("link");
let latest = 0;

function showLink(fragment, preview) {
  link.value = fragment && new URL(`${location.pathname}#${fragment}`, location.href);
  link.hidden = byId("copy").disabled = !fragment;
  byId("copied").textContent = "";
  fill(byId("preview"), preview);
}

async function preview() {
  const request = ++latest;
  showLink("", [["progress", { "aria-labelledby": "pg-share-title" }, []]]);
  const reply = await ask("share", { withQuestion: withQuestion.checked });
  if (request !== latest) return;
  showLink(reply.fragment ?? "", reply.preview ?? [["p", { class: "pg-notice" }, [reply.error]]]);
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
  byId("share").addEventListener("click", () => {
    const { op, target } = state.sheet.question;
    withQuestion.checked = false;
    withQuestion.parentElement.hidden = !target && op !== "listen";
    dialog.showModal();
    preview();
  });
  withQuestion.addEventListener("change", preview);
  byId("copy").addEventListener("click", copy);
  byId("close").addEventListener("click", () => dialog.close());
}
