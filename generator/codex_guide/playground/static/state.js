// What the reader has entered. It lives here, and in no storage.

export const settings = JSON.parse(document.getElementById("pg").dataset.settings);

export const state = {
  // The shape is `Sheet` in engine/sheet.py.
  sheet: structuredClone(settings.sheet),
  // The setup and the file in the editor.
  active: 0,
  file: settings.paths.config,
  // Whether the sheet holds work of the reader's that replacing it would lose.
  isEdited: false,
};

export const currentSetup = () => state.sheet.setups[state.active];

let saved = null;

// Call before replacing text. Stepping through the presets keeps the reader's own text saved.
export function saveForUndo() {
  if (state.isEdited) saved = structuredClone(state);
  state.isEdited = false;
}

export const canUndo = () => saved !== null;

export function undo() {
  const before = saved;
  saved = state.isEdited ? structuredClone(state) : null;
  Object.assign(state, before);
}
