// Recognise a pasted error message by its fixed parts.
//
// Only letters and digits are compared, because terminals wrap lines, escape quotation marks and
// draw frames. In a pattern, `…` stands for a path, a host or a name.

const LONGEST_GAP = 300;
// A piece of a message counts if it has this many words. Fewer may be an ordinary query.
const WORDS_OF_A_PIECE = 4;
// What is left of a terminal's colour codes in a pasted log.
const COLOUR = /\[[\d;]+m/g;

export class Messages {
  constructor(messages, words) {
    this.words = words;
    const patterns = messages.flatMap((message) =>
      message.patterns.map((pattern) => {
        const parts = pattern.split("…").map((part) => this.#letters(part));
        const expression = new RegExp(parts.join(`.{0,${LONGEST_GAP}}?`));
        return { message, parts, expression, length: parts.join("").length };
      }),
    );
    patterns.sort((a, b) => b.length - a.length);
    this.specific = patterns.filter(({ message }) => !message.general);
    this.general = patterns.filter(({ message }) => message.general);
  }

  // The messages in the text, the most telling first.
  find(text) {
    const letters = this.#letters(text.replace(COLOUR, ""));
    const isPiece = (text.match(/\w+/g) ?? []).length >= WORDS_OF_A_PIECE;
    const isIn = (whole, { parts, expression }) =>
      expression.test(whole) || (isPiece && parts.some((part) => part.includes(letters)));
    const specific = this.specific.filter((pattern) => isIn(letters, pattern));
    // A general message that only ends a specific one would offer a second, wrong fix.
    let rest = letters;
    for (const { expression } of specific) rest = rest.replace(expression, " ");
    const found = [...specific, ...this.general.filter((pattern) => isIn(rest, pattern))];
    const byTarget = new Map(found.map(({ message }) => [`${message.url}#${message.id}`, message]));
    return [...byTarget.values()];
  }

  #letters(text) {
    return this.words.normalise(text).replace(/[^\p{L}\p{N}]/gu, "");
  }
}
