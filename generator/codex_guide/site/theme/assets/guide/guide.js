// What every page adds when scripts run. Pages and tables read in full without it.

import "./cards.js";
import "./drawer.js";
import "./machine.js";
import "./place.js";

const STALE_AFTER_DAYS = 90;
const DAY = 24 * 60 * 60 * 1000;

for (const notice of document.querySelectorAll("[data-checked]")) {
  const age = Math.floor((Date.now() - Date.parse(notice.dataset.checked)) / DAY);
  notice.hidden = age <= STALE_AFTER_DAYS;
}

// Search, and its index, are fetched only when the reader turns to it.
const search = document.querySelector(".guide-search");
const field = search?.querySelector("input");

async function startSearch() {
  let entered;
  field.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing) entered = field.value;
  });
  try {
    const { attachSearch } = await import("./search-box.js");
    await attachSearch(search, () => entered === field.value);
  } catch {
    search.querySelector("p").textContent = search.dataset.failed;
  }
}

if (document.activeElement === field) startSearch();
else field?.addEventListener("focus", startSearch, { once: true });

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select, [contenteditable]");
  if (field && event.key === "/" && !isTyping && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    field.focus();
  }
});
