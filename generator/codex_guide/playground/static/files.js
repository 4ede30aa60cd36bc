// Adding, opening and renaming the files of the setup that is being edited.
import {
  currentSetup,
  endExactness,
  keep,
  keepState,
  noteSetupEdit,
  settings,
  state,
} from "./state.js";

const profileOf = (path) => /^~\/\.codex\/([\w-]+)\.config\.toml$/.exec(path)?.[1];

// Codex reads a profile only when a flag names it, so the flag comes and goes with the file.
function moveProfileFlag(from, to) {
  const setup = currentSetup();
  const [old, wanted] = [from, to].map(profileOf);
  if (old) {
    const flag = new RegExp(`(^| )(--profile|-p) ${old}(?= |$)`);
    setup.command = setup.command.replace(flag, "").replace(/^codex$/, "");
  }
  if (wanted && !/(^| )(--profile|-p)/.test(setup.command)) {
    setup.command = `${setup.command || "codex"} --profile ${wanted}`;
  }
}

export function addFile(path, text = currentSetup().files[path] ?? "") {
  currentSetup().files[path] = text;
  moveProfileFlag("", path);
  state.file = path;
}

export function removeFile() {
  // Even a file that came with a link or a preset can be brought back.
  keepState();
  endExactness();
  delete currentSetup().files[state.file];
  moveProfileFlag(state.file, "");
}

// False if another file has that path.
export function renameFile(path) {
  const setup = currentSetup();
  if (!path || Object.hasOwn(setup.files, path)) return false;
  const renamed = ([name, text]) => [name === state.file ? path : name, text];
  setup.files = Object.fromEntries(Object.entries(setup.files).map(renamed));
  moveProfileFlag(state.file, path);
  state.file = path;
  return true;
}

// A browser tells only a file's name. A config.toml goes to the project if that tab is open.
function placeOf(name) {
  const { config, project, requirements } = settings.paths;
  if (name.endsWith(".rules")) return `~/.codex/rules/${name}`;
  if (name.endsWith(".config.toml")) return `~/.codex/${name}`;
  if (name === "requirements.toml") return requirements;
  if (name === "managed_config.toml") return `/etc/codex/${name}`;
  if (name === "config.toml") return state.file === project ? project : config;
  return state.file;
}

// Opens all the files and returns "", or opens none and returns what is wrong with one.
export async function openFiles(files) {
  // The byte-order mark is kept, because Codex sees it too.
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const opened = [];
  for (const file of files) {
    if (file.size > settings.maxFileBytes) return `${file.name}: ${settings.messages["too-large"]}`;
    try {
      opened.push([placeOf(file.name), decoder.decode(await file.arrayBuffer())]);
    } catch {
      return `${file.name}: ${settings.messages["not-text"]}`;
    }
  }
  for (const [path, text] of opened) {
    if (currentSetup().files[path]) keep("setup");
    addFile(path, text);
    noteSetupEdit();
  }
  return "";
}
