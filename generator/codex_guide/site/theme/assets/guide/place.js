// The language switch keeps the reader's place. Sections and tables have the same ids in every
// language, so a place is two of them, and how far it is from the one to the other.

const KEY = "guide-place";
const topOf = (element) => element.getBoundingClientRect().top + scrollY;

function span({ from, to }) {
  const [start, end] = [from, to].map((id) => document.getElementById(id));
  return [start ? topOf(start) : 0, end ? topOf(end) : document.documentElement.scrollHeight];
}

function remember({ target }) {
  const link = target.closest(".md-select__link");
  if (!link) return;
  link.hash = location.hash;
  const marks = [...document.querySelectorAll("article :is(h2, h3, figure)[id]")];
  const shown = marks.filter((mark) => mark.offsetHeight);
  const from = shown.findLast((mark) => topOf(mark) <= scrollY)?.id;
  const to = shown.find((mark) => topOf(mark) > scrollY)?.id;
  const [start, end] = span({ from, to });
  const share = (scrollY - start) / (end - start);
  sessionStorage.setItem(KEY, JSON.stringify({ path: link.pathname, from, to, share }));
}

function restore() {
  const place = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  if (place?.path !== location.pathname) return;
  const [start, end] = span(place);
  scrollTo(0, start + place.share * (end - start));
}

document.addEventListener("click", remember);
// By then the browser has made its own jump, to the address's anchor.
addEventListener("pageshow", restore);
