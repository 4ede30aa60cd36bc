// Inline and ahead of the body, so that no reader first sees another platform's answers.
{
  const suggested = { Win: "windows", Mac: "macos" }[navigator.userAgent.match(/Win|Mac/)] ?? "linux";
  let chosen = null;
  try {
    chosen = JSON.parse(localStorage.getItem("guide-machine"));
  } catch {
    // Storage is blocked or damaged. The suggestion will do.
  }
  const isKnown = ["linux", "macos", "windows"].includes(chosen?.platform);
  document.documentElement.dataset.platform = isKnown ? chosen.platform : suggested;
  document.documentElement.dataset.release = chosen?.release ?? "";
}
