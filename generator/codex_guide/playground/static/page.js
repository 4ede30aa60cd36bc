// What each control does. Every answer comes from Python, in the worker.
import { ask, markStale, refresh } from "./answers.js";
import { showControls, showLetters, showQuestion, tell } from "./controls.js";
import { byId, onClick, onEdit, valueOf } from "./dom.js";
import { goToLine, onTextEdit, scrollToLine } from "./editor.js";
import { addFile, openFiles, removeFile, renameFile } from "./files.js";
import { setUpSharing } from "./share.js";
import { currentSetup, saveForUndo, settings, state, undo } from "./state.js";

const root = document.getElementById("pg");
const hasLink = () => /^#v\d+\./.test(location.hash);
const on = (name, event, callback) => byId(name).addEventListener(event, callback);

function answerAgain(afterwards) {
  // Otherwise the address bar would look like a link to what is now on the page.
  if (hasLink()) history.replaceState(null, "", location.pathname);
  markStale();
  refresh(afterwards);
}

// After the reader's typing, which the controls already show.
function edited() {
  state.isEdited = true;
  currentSetup().name = byId("preset").value = "";
  tell();
  showLetters();
  answerAgain();
}

// After any other change.
function changed({ isEdit = true } = {}) {
  showControls();
  if (isEdit) edited();
  else answerAgain();
}

function openFile(path) {
  state.file = path;
  showControls();
}

function revealDecidingLine({ marks }) {
  const [file, line] = marks.find(([, , kind]) => kind === "decides") ?? [];
  if (!file) return;
  if (file !== state.file) openFile(file);
  scrollToLine(line);
}

// Whatever the answer depends on must be in view.
function unfold() {
  const { command, platform, home, project, cwd, git } = currentSetup();
  const { escalate, patch, accepts, writes, connects } = state.sheet.question;
  if (command || platform !== "linux" || home || project || cwd || !git) byId("more").open = true;
  if (escalate || patch || accepts || writes || connects) byId("circumstances").open = true;
}

function setUpEditor() {
  onTextEdit((text) => {
    currentSetup().files[state.file] = text;
    edited();
  });
  onClick(root, "[data-file]", ({ file, line }) => {
    openFile(file);
    if (line) goToLine(Math.max(Number(line), 1));
  });
  onClick(root, "[data-add]", ({ add }) => {
    addFile(add);
    changed();
    byId("text").focus();
  });
  on("remove", "click", () => {
    removeFile();
    changed();
    byId("text").focus();
  });
  on("path", "change", ({ target }) => {
    const path = target.value.trim();
    const isRenamed = path === state.file || renameFile(path);
    changed();
    if (!isRenamed) tell(settings.messages["name-taken"]);
  });
  on("undo", "click", ({ target }) => {
    if (!target.closest("button")) return;
    undo();
    byId("preset").value = "";
    changed({ isEdit: false });
    byId("text").focus();
  });
}

function setUpOpening() {
  const open = async (files) => {
    const problem = await openFiles([...files]);
    if (problem) tell(problem);
    else changed();
    unfold();
    byId("file").value = "";
  };
  on("open", "click", () => byId("file").click());
  on("file", "change", ({ target }) => target.files.length && open(target.files));
  // A file that misses the editor would make the browser leave the page, and lose the text.
  for (const type of ["dragover", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      if (type === "drop") open(event.dataTransfer.files);
    });
  }
  on("preset", "change", ({ target }) => {
    if (!target.value) return;
    const [group, index] = target.value.split(":");
    const preset = (settings.presets[group] ?? state.sheet.offered)[index];
    saveForUndo();
    state.sheet.setups[state.active] = structuredClone(preset);
    changed({ isEdit: false });
    unfold();
  });
}

function setUpMachine() {
  onEdit(byId("machine"), (control) => {
    if (!control.name) return;
    currentSetup()[control.name] = valueOf(control);
    edited();
  });
  on("trust", "change", async ({ target }) => {
    const [setup, path] = [currentSetup(), settings.paths.config];
    const before = setup.files[path];
    const { config, error } = await ask("trust", { level: target.value });
    // The reader may have typed while Python was still loading.
    if (!error && setup.files[path] === before) setup.files[path] = config;
    state.file = path;
    changed();
    tell(error);
  });
  onClick(root, "[data-folders]", ({ folders }) => {
    Object.assign(currentSetup(), JSON.parse(folders));
    changed();
    byId("more").open = true;
    const field = byId("machine").querySelector("[name=project]");
    (field.value ? byId("slots") : field).focus({ preventScroll: Boolean(field.value) });
  });
}

function setUpComparing() {
  const select = (index) => {
    state.active = index;
    byId("preset").value = "";
    changed({ isEdit: false });
  };
  on("compare", "click", () => {
    state.sheet.setups.push(structuredClone(currentSetup()));
    select(1);
    byId("text").focus();
  });
  on("uncompare", "click", () => {
    const { isEdited } = state;
    saveForUndo();
    state.isEdited = isEdited;
    state.sheet.setups = [currentSetup()];
    select(0);
    byId("compare").focus();
  });
  onClick(root, "[data-setup]", ({ setup }) => select(Number(setup)));
}

function setUpQuestion() {
  let isFromRow = false;
  onEdit(byId("question"), (control) => {
    const { question } = state.sheet;
    question[control.name] = valueOf(control);
    // What came with a row of a table is not true of another command.
    if (["op", "target"].includes(control.name) && (isFromRow || question.exact)) {
      Object.assign(question, { writes: "", connects: "", resolves: "", exact: false });
      isFromRow = false;
    }
    showQuestion();
    answerAgain(revealDecidingLine);
  });
  // The answer is already there. Shift+Enter starts a new line of a script.
  on("question", "keydown", (event) => {
    const isPlainEnter = event.key === "Enter" && !event.shiftKey && !event.isComposing;
    if (isPlainEnter && event.target.name === "target") event.preventDefault();
  });
  onClick(root, "[data-question]", ({ question }) => {
    state.sheet.question = { ...settings.sheet.question, ...JSON.parse(question) };
    isFromRow = true;
    showQuestion();
    unfold();
    answerAgain((view) => {
      revealDecidingLine(view);
      byId("slots").focus({ preventScroll: true });
      byId("question").scrollIntoView({ block: "nearest" });
    });
  });
}

async function openLink() {
  const [columns, slots] = [byId("columns"), byId("slots")];
  // Until the link is read, the page shows a config and answers that are not the link's.
  slots.hidden = true;
  columns.firstChild.inert = byId("question").inert = true;
  const { error, ...sheet } = await ask("open", { fragment: location.hash.slice(1) });
  columns.firstChild.inert = byId("question").inert = false;
  if (!error) {
    saveForUndo();
    Object.assign(state, { sheet, active: sheet.setups.length - 1 });
    byId("preset").value = "";
  }
  showControls();
  unfold();
  tell(error);
  refresh(revealDecidingLine);
}

setUpEditor();
setUpOpening();
setUpMachine();
setUpComparing();
setUpQuestion();
setUpSharing();
on("retry", "click", () => (hasLink() ? openLink() : refresh()));
window.addEventListener("hashchange", () => hasLink() && openLink());

// The reader may have started typing before this script arrived.
const typed = byId("text").value;
if (typed !== currentSetup().files[state.file]) {
  currentSetup().files[state.file] = typed;
  state.isEdited = true;
  markStale();
}
showControls();
if (hasLink()) openLink();
else refresh();
