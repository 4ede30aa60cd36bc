// Replace a word that the guide lacks with the nearest that it has, as MiniSearch finds it.

import { isChinese } from "./search-words.js";

const WORD = /[a-z]{3,}/g;
// Two edits would turn most shorter words into others.
const SHORTEST_FOR_TWO_EDITS = 8;
// Of two words that are as near, the more common one wins, but never over a nearer one.
const FREQUENCY_WEIGHT = 0.03;
// Most Chinese words are one character away from many others, so only common ones are guessed.
const COMMON = 10;

export class Spelling {
  // `text` is the guide's. `vocabulary` holds the synonyms and the filler.
  constructor(text, vocabulary, words, MiniSearch) {
    this.words = words;
    this.text = words.normalise(`${text} ${vocabulary.join(" ")}`);
    const latin = new Set(this.text.match(WORD));
    const chinese = new Set(vocabulary.filter(isChinese).map((word) => words.normalise(word)));
    this.stems = new Set([...latin].map((word) => words.stem(word)));
    this.index = new MiniSearch({ fields: ["id"], tokenize: (word) => [word] });
    this.index.addAll([...latin, ...chinese].map((id) => ({ id })));
  }

  correct(query) {
    const normal = this.words.normalise(query).trimStart();
    let corrected = normal.replace(WORD, (word, at) => {
      const mayBeUnfinished = at + word.length === normal.length;
      return this.#latin(word, mayBeUnfinished) ?? word;
    });
    for (const run of this.words.read(normal).runs) {
      corrected = corrected.replace(run, this.#chinese(run, run === normal) ?? run);
    }
    return corrected;
  }

  #latin(word, prefix) {
    if (this.stems.has(this.words.stem(word))) return word;
    const fuzzy = word.length < SHORTEST_FOR_TWO_EDITS ? 1 : 2;
    // Swapped letters count as two edits, but are as likely a slip as one.
    const swapped = this.#nearest(word, { fuzzy: 2 }, (near) => letters(near) === letters(word));
    // People seldom mistype a first letter, so such a word is more likely a different one.
    return swapped ?? this.#nearest(word, { fuzzy, prefix }, (near) => near[0] === word[0]);
  }

  // An input method's mistake is one character for another, as in 沙合 for 沙盒.
  #chinese(run, isWholeQuery) {
    const isCommon = (near) => isChinese(near) && this.#count(near) >= COMMON;
    if (run.length === 1 && isWholeQuery) return this.#nearest(run, { prefix: true }, isCommon);
    if (run.length === 1 || this.text.includes(run)) return run;
    return this.#nearest(run, { fuzzy: 1 }, (near) => near.length === run.length && isCommon(near));
  }

  #nearest(word, options, isLikely) {
    const boostDocument = (near) =>
      isLikely(near) ? 1 + FREQUENCY_WEIGHT * Math.log10(this.#count(near)) : 0;
    const weights = { fuzzy: 1, prefix: 1 };
    return this.index.search(word, { ...options, weights, boostDocument })[0]?.id;
  }

  #count(word) {
    return this.text.split(word).length - 1;
  }
}

const letters = (word) => [...word].sort().join("");
