// Links leave the reader's work where it is: they open in a new tab. The playground in another
// language takes a copy, straight from this page's memory. Nothing here knows the theme's markup.
import { tell } from "./controls.js";
import { guard } from "./dom.js";
import { earlier, hasWork, keep, settings, state } from "./state.js";

const pageName = ({ pathname }) => pathname.replace(/index\.html$/, "").split("/").at(-2);

function handOver() {
  delete window.takePlaygroundWork;
  tell(settings.messages["handed-over"]);
  return JSON.stringify({ state, earlier });
}

export function onLinkClick(event) {
  const link = event.target.closest("a[href]");
  if (!link) return;
  const isThisPage = link.origin + link.pathname === location.origin + location.pathname;
  if (isThisPage && link.href.includes("#")) return;
  const isSamePage = link.origin === location.origin && pageName(link) === pageName(location);
  const isTranslation = link.hreflang && isSamePage;
  if (!hasWork() && !isTranslation) return;
  const isAsLoaded = guard.hasLink() || JSON.stringify(state.sheet) === JSON.stringify(settings.sheet);
  if (!hasWork() && isAsLoaded) {
    link.hash = location.hash;
    return;
  }
  // A theme's own handler might go there in this tab.
  event.stopPropagation();
  link.target = "_blank";
  if (isTranslation) {
    link.rel = "opener";
    link.hash = "";
    window.takePlaygroundWork = handOver;
  }
}

// True if the page that opened this one had work to give.
export function takeOver() {
  let work;
  try {
    work = window.opener?.takePlaygroundWork?.();
  } catch {
    // The opener is another site.
  }
  if (!work) return false;
  window.opener = null;
  const taken = JSON.parse(work);
  earlier.push(...taken.earlier);
  keep("setup", "question");
  Object.assign(state, taken.state);
  return true;
}
