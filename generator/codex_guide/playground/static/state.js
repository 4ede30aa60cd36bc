// What the reader has entered, and what they have replaced. It lives here, and in no storage.

export const settings = JSON.parse(document.getElementById("pg").dataset.settings);

export const state = {
  // The shape is `Sheet` in engine/sheet.py.
  sheet: structuredClone(settings.sheet),
  // The setup and the file in the editor.
  active: 0,
  file: settings.paths.config,
  // Whether each part holds work of the reader's that no earlier state has.
  edited: { setup: false, question: false },
  // The fields of the question that came with a table's row, and that the reader has not touched.
  borrowed: [],
};

// States that were replaced, the latest last. None is ever dropped.
export const earlier = [];

export const currentSetup = () => state.sheet.setups[state.active];

const isEdited = () => state.edited.setup || state.edited.question;

export const hasWork = () => isEdited() || earlier.length > 0;

// A table's questions assume nothing about the disk, which is right only for its own setups.
export function endExactness() {
  for (const question of [state.sheet.question, ...state.sheet.rows]) question.exact = false;
}

export function noteSetupEdit() {
  state.edited.setup = true;
  endExactness();
}

export function noteQuestionEdit() {
  state.edited.question = true;
  state.sheet.question.exact = false;
}

export function borrowQuestion(question) {
  state.sheet.question = question;
  state.borrowed = ["writes", "connects", "resolves"];
}

export function keepState() {
  earlier.push(structuredClone(state));
  state.edited = { setup: false, question: false };
}

// Call before replacing the "setup", the "question" or both.
export function keep(...parts) {
  if (parts.some((part) => state.edited[part])) keepState();
}

// Unkept work becomes the earliest state, so that pressing the button again reaches it too.
export function bringBack() {
  const latest = earlier.pop();
  if (isEdited()) earlier.unshift(structuredClone(state));
  Object.assign(state, latest);
}
