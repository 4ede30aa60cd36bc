// Loads the other scripts, and covers for them: it says when they fail, hides the answers that
// they can no longer update, and asks before the page is left with work in it.
// It stands in the page itself, so it cannot fail to arrive.

window.playgroundGuard = (() => {
  const STALL_MS = 15_000;
  const ANSWERS = ["summary", "stray", "reading", "findings", "marks", "slots"];
  const root = document.getElementById("pg");
  const byId = (name) => document.getElementById(`pg-${name}`);
  const { folder, messages } = JSON.parse(root.dataset.settings);
  const home = new URL(folder, location.href).href;
  // The scripts' folder, as each attempt has spelt it.
  const spellings = [];
  const isOurs = (text) => spellings.some((spelling) => text.includes(spelling));
  let stallTimer;
  // Removes the listeners of the attempt that set the page up. Null until one has.
  let listening = null;
  let hasTyped = byId("text").value !== byId("text").defaultValue;

  const guard = {
    // Until the reader retries, the state may not be what the controls show.
    hasFailed: false,
    hasLink: () => /^#v\d+\./.test(location.hash),
    // The scripts replace these two once they run.
    hasWork: () => hasTyped,
    retry: loadAgain,

    // Only one attempt at a time may set the page up. A stalled one can still arrive late.
    start(setUp) {
      if (listening) return;
      listening = new AbortController();
      guard.signal = listening.signal;
      guard.hasFailed = false;
      clearTimeout(stallTimer);
      guard.showProblem("");
      setUp();
    },

    showProblem(text, canRetry = true) {
      byId("problem").hidden = !text;
      byId("problem-text").textContent = text;
      byId("to-problem").hidden = !text;
      byId("to-problem").textContent = text;
      byId("retry").hidden = !canRetry;
    },

    showAnswers(isShown) {
      for (const name of ANSWERS) byId(name).hidden = !isShown;
      if (!isShown) byId("announcement").textContent = "";
    },
  };

  function fail(message = "script-failed") {
    clearTimeout(stallTimer);
    guard.hasFailed = true;
    guard.showAnswers(false);
    guard.showProblem(messages[message]);
    byId("dialog").close();
  }

  // A browser remembers that a module failed, so each attempt needs new addresses for them all.
  // Imports keep the folder but not a query, and Firefox takes no import map this late. So the
  // bits of `attempt` pick letters of the folder's name to escape, which every server undoes.
  function spell(attempt) {
    const escaped = (letter, index) =>
      attempt & (1 << index) ? `%${letter.charCodeAt(0).toString(16)}` : letter;
    return `${home.replace(/\w+$/, (name) => [...name].map(escaped).join(""))}/`;
  }

  function load() {
    spellings.push(spell(spellings.length));
    clearTimeout(stallTimer);
    stallTimer = setTimeout(() => fail("stalled"), STALL_MS);
    import(`${spellings.at(-1)}page.js`).catch(() => {
      const hasAnotherAttemptSucceeded = listening && guard.retry !== loadAgain;
      if (!hasAnotherAttemptSucceeded) fail();
    });
  }

  function loadAgain() {
    listening?.abort();
    listening = null;
    guard.showProblem("");
    load();
  }

  root.addEventListener("input", () => {
    hasTyped = true;
    if (!listening) guard.showAnswers(false);
  });
  byId("retry").addEventListener("click", () => guard.retry());
  byId("to-problem").addEventListener("click", () => {
    byId("problem").focus({ preventScroll: true });
    byId("problem").scrollIntoView({ block: "nearest" });
  });
  window.addEventListener("beforeunload", (event) => {
    if (guard.hasWork() || (guard.hasFailed && hasTyped)) event.preventDefault();
  });
  // An error of the theme's, or of an extension's, says nothing about the answers.
  window.addEventListener("error", ({ filename, error }) => {
    if (isOurs(`${filename} ${error?.stack}`)) fail();
  });
  window.addEventListener("unhandledrejection", ({ reason }) => {
    if (!reason?.stack || isOurs(reason.stack)) fail();
  });
  // Until the scripts run, a dropped file would replace the page.
  for (const type of ["dragover", "drop"]) {
    document.addEventListener(type, (event) => {
      if (event.dataTransfer.types.includes("Files")) event.preventDefault();
    });
  }

  if (hasTyped || guard.hasLink()) guard.showAnswers(false);
  load();
  return guard;
})();
