// Turn text into the terms that are indexed and searched for.
//
// A term is the stem of a Latin word, a whole identifier, a Chinese character or pair of them, or a
// concept: `#N` stands for every word in the Nth group of synonyms. Pairs need no dictionary.

const UNIT = /[a-z0-9]+|[^\sa-z0-9_-]/gu;
const IDENTIFIER = /[a-z0-9]+(?:[_.-][a-z0-9]+)+/g;
const HAN = /\p{Script=Han}/gu;

export const isChinese = (text) => /^\p{Script=Han}/u.test(text);
const isLatin = (text) => /^[a-z0-9]/.test(text);

export class Words {
  #stems = new Map();
  // A phrase's units, joined → its concepts. Filler has none.
  #phrases = new Map();
  // A unit → the length of the longest phrase that starts with it.
  #longest = new Map();

  constructor({ fold, filler, synonyms }, stemmer) {
    this.fold = fold;
    this.synonyms = synonyms;
    this.stemmer = stemmer;
    for (const phrase of filler) this.#learn(phrase);
    for (const [number, group] of synonyms.entries()) {
      for (const phrase of group) this.#learn(phrase).add(`#${number}`);
    }
  }

  // One case, one width and one script.
  normalise(text) {
    const plain = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "");
    return plain.replace(HAN, (character) => this.fold[character] ?? character);
  }

  stem(word) {
    if (!this.#stems.has(word)) this.#stems.set(word, this.stemmer(word));
    return this.#stems.get(word);
  }

  // The text's terms by kind, each as often as it occurs. `spellings` are the words that gave the
  // concepts. `runs` are the stretches of Chinese outside any known phrase.
  read(text) {
    const normal = this.normalise(text);
    const units = this.#units(normal);
    const concepts = [];
    const spellings = [];
    const others = [];
    for (let at = 0; at < units.length; ) {
      const { phrase, meanings } = this.#phraseAt(units, at);
      if (meanings?.size) {
        concepts.push(...meanings);
        spellings.push(...phrase.filter(isLatin), ...pairs(phrase.filter(isChinese)));
      }
      others.push(meanings ? " " : phrase[0]);
      at += phrase.length;
    }
    const runs = others.join("").match(/\p{Script=Han}+/gu) ?? [];
    return {
      concepts,
      spellings,
      runs,
      stems: others.filter(isLatin),
      identifiers: normal.match(IDENTIFIER) ?? [],
      pairs: runs.flatMap((run) => pairs([...run])),
      characters: others.filter(isChinese),
    };
  }

  terms(text) {
    const { concepts, spellings, stems, identifiers, pairs, characters } = this.read(text);
    return [concepts, spellings, stems, identifiers, pairs, characters].flat();
  }

  // One term for a whole phrase, the same in any order and with any synonyms.
  gist(text) {
    const { concepts, stems, runs } = this.read(text);
    return `=${[...new Set([...concepts, ...stems, ...runs])].sort().join(" ")}`;
  }

  // The ways that a term may be written.
  spellingsOf(term) {
    return term.startsWith("#") ? this.synonyms[term.slice(1)] : [term];
  }

  // Stems, Chinese characters and punctuation.
  #units(normal) {
    return (normal.match(UNIT) ?? []).map((unit) => (isLatin(unit) ? this.stem(unit) : unit));
  }

  #learn(phrase) {
    const units = this.#units(this.normalise(phrase));
    const key = units.join(" ");
    this.#longest.set(units[0], Math.max(units.length, this.#longest.get(units[0]) ?? 0));
    if (!this.#phrases.has(key)) this.#phrases.set(key, new Set());
    return this.#phrases.get(key);
  }

  // The longest known phrase that starts here, or else this unit alone.
  #phraseAt(units, at) {
    for (let length = this.#longest.get(units[at]) ?? 0; length > 0; length--) {
      const phrase = units.slice(at, at + length);
      const meanings = this.#phrases.get(phrase.join(" "));
      if (meanings) return { phrase, meanings };
    }
    return { phrase: [units[at]] };
  }
}

function pairs(characters) {
  return characters.slice(1).map((character, n) => characters[n] + character);
}
