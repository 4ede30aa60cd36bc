// The search field in the header, and its list of results.

import { SearchIndex } from "./search.js";

const EXCERPT_LENGTH = document.documentElement.lang === "en" ? 130 : 70;

export function attachSearch(box) {
  const field = box.querySelector("input");
  const panel = box.querySelector(".guide-search__panel");
  const [status, list] = panel.children;
  let loading;

  async function show() {
    loading ??= loadIndex();
    let results = [];
    let message;
    try {
      results = (await loading).search(field.value);
      message = results.length ? box.dataset.found : box.dataset.none;
    } catch {
      loading = undefined;
      message = box.dataset.failed;
    }
    status.textContent = message;
    list.replaceChildren(...results.map((result) => resultItem(result, box.dataset.root)));
    panel.hidden = !field.value.trim() || !box.contains(document.activeElement);
  }

  // While an input method composes, the field holds phonetic symbols and not yet the word.
  field.addEventListener("input", (event) => event.isComposing || show());
  field.addEventListener("compositionend", show);
  field.addEventListener("focus", show);
  // Safari does not focus a clicked link, which would close the list before the click lands.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  panel.addEventListener("click", () => document.activeElement.blur());
  box.addEventListener("focusout", (event) => {
    if (!box.contains(event.relatedTarget)) panel.hidden = true;
  });
  box.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const stops = [field, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
    } else if (event.key === "Enter" && event.target === field) {
      stops[1]?.click();
    } else if (event.key === "Escape") {
      event.target.blur();
    }
  });
  show();
}

async function loadIndex() {
  const file = `search-${document.documentElement.lang}.json`;
  const response = await fetch(new URL(file, import.meta.url));
  return new SearchIndex(await response.json());
}

function resultItem({ url, title, heading, text, marks }, root) {
  const link = element("a", element("b", ...marked(title, marks)));
  link.href = root + url;
  if (heading) link.append(element("span", ...marked(heading, marks)));
  const start = Math.max(0, text.search(marks) - EXCERPT_LENGTH / 5);
  const end = start + EXCERPT_LENGTH;
  const excerpt = (start ? "…" : "") + text.slice(start, end) + (end < text.length ? "…" : "");
  link.append(element("small", ...marked(excerpt, marks)));
  return element("li", link);
}

function marked(text, marks) {
  return text.split(marks).map((part, index) => (index % 2 ? element("mark", part) : part));
}

function element(name, ...children) {
  const node = document.createElement(name);
  node.append(...children);
  return node;
}
