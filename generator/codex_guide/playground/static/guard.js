// Loads the other scripts, and covers for them: it says when they fail, hides the answers that
// they can no longer update, and asks before the page is left with work in it.
// It stands in the page itself, so it cannot fail to arrive.

window.playgroundGuard = (() => {
  const STALL_MS = 15_000;
  const root = document.getElementById("pg");
  const byId = (name) => document.getElementById(`pg-${name}`);
  const { folder, scripts, messages } = JSON.parse(root.dataset.settings);
  const address = (name) => new URL(`${folder}/${name}`, location.href).href;
  let attempts = 0;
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
      byId("retry").hidden = !canRetry;
    },

    showAnswers(isShown) {
      for (const name of ["slots", "findings", "marks"]) byId(name).hidden = !isShown;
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

  function load(query = "") {
    clearTimeout(stallTimer);
    stallTimer = setTimeout(() => fail("stalled"), STALL_MS);
    import(address(`page.js${query}`)).catch(() => {
      const hasAnotherAttemptSucceeded = listening && guard.retry !== loadAgain;
      if (!hasAnotherAttemptSucceeded) fail();
    });
  }

  // A browser remembers that a module failed, so each attempt asks for all under new addresses.
  function loadAgain() {
    listening?.abort();
    listening = null;
    const query = `?attempt=${++attempts}`;
    const fresh = Object.fromEntries(scripts.map((name) => [address(name), address(name) + query]));
    const scopes = Object.fromEntries(Object.values(fresh).map((script) => [script, fresh]));
    const map = document.createElement("script");
    map.type = "importmap";
    map.textContent = JSON.stringify({ scopes });
    document.head.append(map);
    guard.showProblem("");
    load(query);
  }

  root.addEventListener("input", () => {
    hasTyped = true;
    if (!listening) guard.showAnswers(false);
  });
  byId("retry").addEventListener("click", () => guard.retry());
  window.addEventListener("beforeunload", (event) => {
    if (guard.hasWork() || (guard.hasFailed && hasTyped)) event.preventDefault();
  });
  // An error of the theme's, or of an extension's, says nothing about the answers.
  window.addEventListener("error", ({ filename, error }) => {
    if (`${filename} ${error?.stack}`.includes(address(""))) fail();
  });
  window.addEventListener("unhandledrejection", ({ reason }) => {
    if (!reason?.stack || reason.stack.includes(address(""))) fail();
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
