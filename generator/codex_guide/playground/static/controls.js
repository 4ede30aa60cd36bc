// Put the state into the controls.
import { showFileMarks } from "./answers.js";
import { byId, fill, showValues } from "./dom.js";
import { showText } from "./editor.js";
import { currentSetup, earlier, settings, state } from "./state.js";

export function showControls() {
  const { setups, offered } = state.sheet;
  if (!Object.hasOwn(currentSetup().files, state.file)) state.file = settings.paths.config;
  showFiles();
  showValues(byId("machine"), currentSetup());
  showQuestion();
  showLetters();
  byId("compare").hidden = setups.length > 1;
  byId("undo").hidden = !earlier.length;
  byId("kept").hidden = earlier.length < 2;
  byId("kept").textContent = settings.messages.kept.replace("{count}", earlier.length);
  byId("offered").hidden = !offered.length;
  const option = ({ name }, index) => ["option", { value: `offered:${index}` }, [name]];
  fill(byId("offered"), offered.map(option));
}

export function showLetters() {
  const { setups } = state.sheet;
  // A link, or the form's own control, may name another platform than the reader's.
  document.querySelector("form.guide-machine").platform.value = currentSetup().platform;
  byId("letters").hidden = setups.length < 2;
  for (const button of byId("letters").querySelectorAll("[data-setup]")) {
    const index = Number(button.dataset.setup);
    button.setAttribute("aria-pressed", index === state.active);
    button.dataset.name = setups[index]?.name ?? "";
  }
}

export function showQuestion() {
  const box = byId("question");
  const { question } = state.sheet;
  showValues(box, question);
  for (const field of box.querySelectorAll("[data-ops]")) {
    field.hidden = !field.dataset.ops.split(" ").includes(question.op);
  }
  const [choice] = box.querySelector("[name=op]").selectedOptions;
  box.querySelector("[name=target]").placeholder = choice.dataset.example;
}

// A message about what the reader just did, beside the editor. Without one, it is cleared.
export function tell(text = "") {
  byId("message").hidden = !text;
  byId("message").textContent = text;
}

// Settings get a tab. A scenario's other files only have to exist, and would crowd them.
function showFiles() {
  const { files } = currentSetup();
  const paths = [...new Set([settings.paths.config, ...Object.keys(files)])];
  const hasTab = (path) => path === state.file || /\.(toml|rules)$/.test(path);
  const button = (path) => [
    "button",
    { type: "button", class: "pg-button", "data-file": path },
    [Object.hasOwn(settings.fileNames, path) ? settings.fileNames[path] : path],
  ];
  fill(byId("tabs"), paths.filter(hasTab).map(button));
  fill(byId("other-files"), paths.filter((path) => !hasTab(path)).map(button));
  for (const tab of byId("tabs").children) {
    tab.setAttribute("aria-pressed", tab.dataset.file === state.file);
  }
  byId("tabs").hidden = byId("tabs").children.length < 2;
  const isUserConfig = state.file === settings.paths.config;
  byId("path").value = state.file;
  byId("path").readOnly = isUserConfig;
  byId("remove").hidden = isUserConfig;
  showText(files[state.file] ?? "");
  showFileMarks();
}
