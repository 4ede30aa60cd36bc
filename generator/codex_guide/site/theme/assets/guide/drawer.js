// Material's menu for narrow windows is worked by labels, which a keyboard cannot reach.

const drawer = document.getElementById("__drawer");
const opener = document.querySelector(".md-header [for=__drawer]");
const menu = document.querySelector(".md-nav--primary");

// The page's styles hide every panel but the one in front, so its first stop is the first shown.
function focusMenu() {
  const stops = [...menu.querySelectorAll(".md-nav__link:is(a, [tabindex='0'])")];
  stops.find((stop) => stop.checkVisibility({ visibilityProperty: true }))?.focus();
}

function onChange({ target }) {
  opener.ariaExpanded = drawer.checked;
  const isKeyboard = document.activeElement.matches(":focus-visible");
  if (!isKeyboard) return;
  if (target === drawer && !drawer.checked) opener.focus();
  else if (drawer.checked && (target === drawer || menu.contains(target))) focusMenu();
}

// Material itself clicks a label on Enter.
function onKey(event) {
  if (event.key === "Escape" && drawer.checked) drawer.click();
  if (![" ", "Enter"].includes(event.key) || !event.target.matches("label[tabindex]")) return;
  // Otherwise Firefox gives the same Enter to the link that has the focus by then.
  event.preventDefault();
  if (event.key === " ") event.target.click();
}

if (opener && menu) {
  Object.assign(opener, { tabIndex: 0, role: "button", ariaLabel: menu.ariaLabel });
  opener.ariaExpanded = drawer.checked;
  for (const label of menu.querySelectorAll("label:is([for^=__nav], [for=__toc])")) {
    if (!label.hasAttribute("tabindex")) label.tabIndex = 0;
  }
  document.addEventListener("change", onChange);
  document.addEventListener("keydown", onKey);
}
