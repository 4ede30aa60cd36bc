// Bring a part of the page into view. Typing never scrolls: the summary line says what changed.
import { byId, listen, onClick } from "./dom.js";

const ANSWER = "[data-slot=explanation] > *, [data-slot=rows] > table";
const FINDING = "[data-slot=stray-in-files] > *, [data-slot=findings] li";
// Counts the reader's own moves. `scroll` events would include the browser's.
let moves = 0;

export function setUpRevealing() {
  for (const type of ["wheel", "touchmove", "keydown", "pointerdown"]) {
    listen(window, type, () => moves++, { capture: true, passive: true });
  }
  onClick(byId("summary"), "[data-reveal]", ({ reveal }) => goToSlot(reveal));
}

// The next Tab goes on from there.
function goToSlot(name) {
  const target = document.querySelector(`[data-slot=${name}]`);
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: target.closest(".pg-setup") ? "nearest" : "start" });
}

// Gives what to call once the answers are there. That scrolls as little as it can, keeps
// `control` in view, and does nothing if the reader has moved on meanwhile.
function revealing(selector, control) {
  const movesBefore = moves;
  return () => {
    const target = document.querySelector(selector);
    if (!target || moves !== movesBefore) return;
    // The target may be taller than the window, and its first line matters most.
    for (const part of [target, target.firstElementChild, control]) {
      part?.scrollIntoView({ block: "nearest" });
    }
  };
}

export const revealingAnswer = (control) => revealing(ANSWER, control);

export const revealingFinding = (control) => revealing(FINDING, control);

// Shorter answers would shorten the page, and so move the field that the reader is typing in.
export function holdScrollPosition() {
  const { top, height } = byId("columns").getBoundingClientRect();
  const needed = window.scrollY > 0 ? Math.min(height, window.innerHeight - top) : 0;
  byId("columns").style.minHeight = `${needed}px`;
}
