// A card's own page, for a link that is shared or opened in a new tab.

import { drawCard } from "./card-markup.js";

const notDrawn = document.querySelector(".guide-why");

async function draw() {
  notDrawn.hidden = true;
  const card = await drawCard(location.href).catch(() => notDrawn);
  notDrawn.hidden = false;
  document.querySelector(".guide-why").replaceWith(card);
}

addEventListener("hashchange", draw);
draw();
