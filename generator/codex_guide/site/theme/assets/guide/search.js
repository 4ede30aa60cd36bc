// Rank one language's pages for a query, with BM25 over weighted fields.
//
// A term is a Latin word or identifier, a Chinese character or pair of characters, or a concept:
// one group of synonyms from the glossary. Pairs need no dictionary, and miss no word.

const WEIGHTS = { title: 8, keywords: 6, description: 3, heading: 4 };
const SATURATION = 3;
const MAX_RESULTS = 8;
// A page with more sections, such as the list of errors, mentions everything and is about none of it.
const USUAL_SECTIONS = 6;
// A result that scores less than this share of the best is noise.
const NOISE = 1 / 8;
// A query that makes up more than this share of a title or keyword names that page.
const NAMES_PAGE = 0.6;
// Shared text of this length is a quotation, and no accident. It outweighs any fit, which is below 1.
const QUOTATION = { length: 12, score: 2 };
const MENTION_SCORE = 0.3;
// A title that fits nearly as well as the best section wins.
const TITLE_HANDICAP = 0.8;
const WORD = /[a-z0-9]+(?:[_-][a-z0-9]+)*/g;
const HAN_RUN = /\p{Script=Han}+/gu;
// Words that make a question but do not say what it is about. The Chinese is in folded script.
const FILLER =
  /\b(?:a|an|the|i|my|me|it|its|is|are|am|do|does|to|of|in|so|why|how|what|this|that|there)\b(?![_-])|为什么|为何|怎么办|怎么|怎样|如何|是什么|什么|[的了吗呢我它]/g;

export class SearchIndex {
  constructor({ fold, synonyms, pages }) {
    this.fold = fold;
    this.synonyms = synonyms;
    this.concepts = synonyms.map((words) => anyOf(words.map((word) => this.normalise(word))));
    const chinese = synonyms.flat().filter((word) => word.match(HAN_RUN));
    this.chineseSynonyms = anyOf(chinese.map((word) => this.normalise(word)));
    this.pageCounts = new Map();
    this.pages = pages.map((page) => this.readPage(page));
  }

  normalise(text) {
    const plain = text
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[`'"’]/g, "");
    return plain
      .replace(/\p{Script=Han}/gu, (c) => this.fold[c] ?? c)
      .replace(/\s+/g, " ")
      .trim();
  }

  conceptsIn(text) {
    return this.concepts.flatMap((pattern, n) => (text.match(pattern) ?? []).map(() => `#${n}`));
  }

  count(counts, text, weight) {
    const words = (text.match(WORD) ?? []).flatMap((word) => [...new Set([word, ...parts(word)])]);
    const runs = text.match(HAN_RUN) ?? [];
    const chinese = runs.flatMap((run) => [...run, ...pairs(run)]);
    for (const term of [...words.map(stem), ...chinese, ...this.conceptsIn(text)]) {
      counts.set(term, (counts.get(term) ?? 0) + weight);
    }
    return counts;
  }

  readPage(page) {
    const counts = new Map();
    const names = [page.title, ...page.keywords].map((name) => this.normalise(name));
    this.count(counts, names[0], WEIGHTS.title);
    const titleCounts = new Map(counts);
    this.count(counts, names.slice(1).join(" | "), WEIGHTS.keywords);
    this.count(counts, this.normalise(page.description), WEIGHTS.description);
    const share = Math.min(1, USUAL_SECTIONS / page.sections.length);
    const sections = page.sections.map(([id, heading, text]) => {
      const [name, body] = [this.normalise(heading), this.normalise(text)];
      const own = this.count(this.count(new Map(), name, WEIGHTS.heading), body, 1);
      for (const [term, n] of own) counts.set(term, (counts.get(term) ?? 0) + (n * share) / 2);
      return { id, heading, text, name, body, counts: own };
    });
    for (const term of counts.keys())
      this.pageCounts.set(term, (this.pageCounts.get(term) ?? 0) + 1);
    return { ...page, names, titleCounts, counts, sections };
  }

  queryTerms(query) {
    const text = query.replace(FILLER, " ").trim() || query;
    const words = (text.match(WORD) ?? []).flatMap((word) => this.knownForms(word));
    // A synonym counts only as its concept, so that either spelling gives the same results.
    const runs = text.replace(this.chineseSynonyms, " ").match(HAN_RUN) ?? [];
    const chinese = runs.flatMap((run) => (run.length > 1 ? pairs(run) : [run]));
    const terms = new Set([...words, ...chinese, ...this.conceptsIn(query)]);
    return [...terms].filter((term) => this.pageCounts.has(term));
  }

  // The word itself, else the words that the reader may be half-way through, else its parts.
  knownForms(word) {
    if (this.pageCounts.has(stem(word))) return [stem(word)];
    const longer = [...this.pageCounts.keys()].filter((term) => term.startsWith(word));
    return word.length > 2 && longer.length ? longer.slice(0, 3) : parts(word).map(stem);
  }

  search(written) {
    const query = this.normalise(written);
    const terms = this.queryTerms(query);
    const rarity = terms.map((term) => Math.log(1 + this.pages.length / this.pageCounts.get(term)));
    const total = rarity.reduce((sum, value) => sum + value, 0);
    if (!total) return [];
    const fit = (counts) =>
      terms.reduce((sum, term, n) => sum + rarity[n] * saturate(counts.get(term) ?? 0), 0) / total;
    const ranked = this.pages.map((page) => rankPage(page, query, fit)).sort(byScore);
    const marks = this.marks(terms, written);
    return ranked
      .filter(({ score }) => score > ranked[0].score * NOISE)
      .slice(0, MAX_RESULTS)
      .map((result) => ({ ...result, marks }));
  }

  // What to highlight, in the text as it is written.
  marks(terms, written) {
    const words = terms.flatMap((term) => (term[0] === "#" ? this.synonyms[term.slice(1)] : term));
    const all = [...words, ...(written.match(HAN_RUN) ?? []).flatMap(pairs)];
    const long = all.filter((word) => word.length > 1);
    return new RegExp(
      `(${byLength(long.length ? long : all)
        .map(escape)
        .join("|")})`,
      "i",
    );
  }
}

function rankPage(page, query, fit) {
  const [best] = page.sections
    .map((section) => ({ section, score: fit(section.counts) + quoteBonus(section, query) }))
    .sort(byScore);
  const named = Math.max(...page.names.map((name) => overlap(name, query)));
  // A page that is named for the query is best entered from its top.
  const isQuoted = best.score >= QUOTATION.score;
  const isInTitle = fit(page.titleCounts) > best.score * TITLE_HANDICAP;
  const isNamed = (named > NAMES_PAGE && !isQuoted) || isInTitle;
  const { id, heading, text } = isNamed ? page.sections[0] : best.section;
  return {
    score: fit(page.counts) + best.score / 2 + named / 2,
    url: page.url + (id && `#${id}`),
    title: page.title,
    heading,
    text: text || page.description,
  };
}

// A pasted error message holds a heading of the error page, or is part of one.
function quoteBonus({ name, body }, query) {
  const shared = name.includes(query) ? query : query.includes(name) ? name : "";
  if (shared.length >= QUOTATION.length) return QUOTATION.score + overlap(name, query);
  return body.includes(query) ? MENTION_SCORE : 0;
}

// How much of the longer text the shorter one makes up, if it is inside it.
function overlap(a, b) {
  const [short, long] = a.length < b.length ? [a, b] : [b, a];
  return long.includes(short) ? short.length / long.length : 0;
}

const saturate = (count) => count / (count + SATURATION);
const byScore = (a, b) => b.score - a.score;
const byLength = (words) => [...words].sort((a, b) => b.length - a.length);
const parts = (word) => word.split(/[_-]/);
const pairs = (run) => [...run].slice(1).map((c, n) => run[n] + c);
const escape = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&");

// Just enough for "deleting" to find "delete", and "rules" to find "rule".
function stem(word) {
  if (!/^[a-z]{4,}$/.test(word)) return word;
  return word.replace(/(?<=...)(?:ing|ed|es|(?<!s)s|e)$/, "").replace(/(?<=..)([^aeiou])\1$/, "$1");
}

// Latin words match whole, so that "sandbox" is not found in `sandbox_mode`.
function anyOf(words) {
  const whole = (word) => (/^[\w -]+$/.test(word) ? `\\b${word}s?\\b` : escape(word));
  return new RegExp(byLength(words).map(whole).join("|") || "(?!)", "g");
}
