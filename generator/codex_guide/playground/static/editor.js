// A plain textarea, which every input method and screen reader knows, over numbers and marks.
import { byId, listen, onEdit } from "./dom.js";

const area = byId("text");
const numbers = byId("numbers");
const FEWEST_DIGITS = 2;
let lineCount = 0;

function numberLines() {
  const count = area.value.split("\n").length;
  if (count === lineCount) return;
  lineCount = count;
  numbers.textContent = Array.from({ length: count }, (_, index) => index + 1).join("\n");
  area.parentElement.style.setProperty("--lines", count);
  area.parentElement.style.setProperty("--digits", Math.max(String(count).length, FEWEST_DIGITS));
}

function followScroll() {
  area.parentElement.style.setProperty("--scrolled", `${area.scrollTop}px`);
}

export function onTextEdit(callback) {
  listen(area, "input", numberLines);
  listen(area, "scroll", followScroll);
  onEdit(area, (_, isPaste) => callback(area.value, isPaste));
}

export function showText(text) {
  if (area.value !== text) {
    area.value = text;
    area.scrollTo(0, 0);
  }
  numberLines();
}

export function scrollToLine(line) {
  const height = parseFloat(getComputedStyle(area).lineHeight);
  const top = (line - 1) * height - area.scrollTop;
  const isInViewWithNextLine = top >= 0 && top + 2 * height <= area.clientHeight;
  // A third of the way down, so that the lines before it show too.
  if (!isInViewWithNextLine) area.scrollTop += top - area.clientHeight / 3;
}

export function goToLine(line) {
  const start = area.value.split("\n", line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start);
  area.scrollIntoView({ block: "nearest" });
  scrollToLine(line);
}
