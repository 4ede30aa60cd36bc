// A verdict is a link to its card's page. This shows the card in a modal dialog instead, so that
// the reader keeps their place.

const VERDICT = ".guide-table a.verdict";

// Turn each link to the card for the reader's platform and release.
function followMachine() {
  const { platform, release } = document.documentElement.dataset;
  const ending = platform === "linux" ? "" : `/${platform}`;
  for (const link of document.querySelectorAll(`${VERDICT}:not([data-fixed])`)) {
    link.search = release ? new URLSearchParams({ release }) : "";
    if ("forms" in link.dataset) link.hash = link.hash.replace(/\/(macos|windows)$/, "") + ending;
  }
}

async function cardOf(link) {
  const { drawCard } = await import("./card-markup.js");
  return drawCard(link.href);
}

// A modal dialog would let Tab leave for the browser's own controls.
function keepFocus(event) {
  const stops = event.currentTarget.querySelectorAll("button, a, summary");
  const [first, last] = [stops[0], stops[stops.length - 1]];
  const [edge, other] = event.shiftKey ? [first, last] : [last, first];
  if (event.key === "Tab" && event.target === edge) {
    event.preventDefault();
    other.focus();
  }
  // Material would turn the page at `n` or `p`.
  event.stopPropagation();
}

function show(card, link) {
  const close = document.createElement("button");
  Object.assign(close, { className: "guide-why__close", textContent: "×" });
  close.ariaLabel = link.closest("figure").dataset.close;
  const dialog = document.createElement("dialog");
  dialog.className = "guide-dialog";
  dialog.ariaLabel = card.querySelector("h2").textContent;
  dialog.append(close, card);

  // The card fills the dialog, so only the backdrop is the dialog itself. A selection that is
  // dragged out of the card ends in a click there too.
  let pressed = null;
  dialog.addEventListener("pointerdown", ({ target }) => {
    pressed = target;
  });
  dialog.addEventListener("click", ({ target }) => {
    const isOutside = target === dialog && pressed === dialog;
    if (isOutside || target.closest("a, button")) dialog.close();
  });
  dialog.addEventListener("keydown", keepFocus);
  dialog.addEventListener("close", () => dialog.remove());

  link.closest(".md-typeset").append(dialog);
  // Closing returns the focus to where it was, and Safari gives none to a link that is clicked.
  link.focus({ preventScroll: true });
  dialog.showModal();
}

let awaited = null;

async function open(event) {
  const link = event.target.closest(VERDICT);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  awaited = link;
  link.ariaBusy = "true";
  const card = await cardOf(link).catch(() => null);
  link.ariaBusy = null;
  if (awaited !== link) return;
  awaited = null;
  if (card) {
    show(card, link);
  } else {
    // The card's page tries again, and says so if that fails too.
    location.assign(link.href);
  }
}

for (const link of document.querySelectorAll(VERDICT)) link.ariaHasPopup = "dialog";
followMachine();
document.addEventListener("guide-machine", followMachine);
document.addEventListener("click", open);
