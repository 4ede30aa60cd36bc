// Draw a verdict's card from its table's data. site/tables/cards.py makes the data, and words it.

import { covers } from "./releases.js";

const tables = new Map();

async function fetchTable(name) {
  const response = await fetch(new URL(`../../cards/${name}.bin`, import.meta.url));
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function tableOf(id) {
  const [name] = id.split("/");
  if (!tables.has(name)) {
    const table = fetchTable(name);
    table.catch(() => tables.delete(name));
    tables.set(name, table);
  }
  return tables.get(name);
}

// `name` is a tag and its classes. Children that are false or empty are left out.
function el(name, properties, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  for (const each of classes) element.classList.add(each);
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

const listing = (...content) => el("pre", { lang: "en" }, content);

// A release that was not run is shown the run of another that behaved as it is thought to.
function runOn(card, release) {
  const own = card.otherRuns.find((run) => run.release === release);
  const period = card.periods.find((each) => covers(each, release));
  return own ?? (period && card.otherRuns.find((run) => covers(period, run.release)));
}

// Other releases are run on Linux alone. Where one differs, every reader is shown Linux's card.
function cardOn(cards, id, release) {
  const onLinux = cards[id.replace(/\/(macos|windows)$/, "")] ?? cards[id];
  const run = runOn(onLinux, release);
  // The model's reasons are for the guide's own release, so they do not explain another verdict.
  if (run?.verdict) {
    return { ...onLinux, run, verdict: run.verdict, reasons: [], warnings: [], playground: "" };
  }
  return run && onLinux === cards[id] ? { ...onLinux, run } : cards[id];
}

class Painter {
  constructor(table, address) {
    this.table = table;
    this.language = table.languages.indexOf(document.documentElement.lang);
    this.home = new URL("..", address);
  }

  // The build has escaped each word.
  say(name, word, properties) {
    return el(name, { ...properties, innerHTML: this.table.words[word][this.language] });
  }

  label(name, key, properties) {
    return this.say(name, this.table.labels[key], properties);
  }

  link(page) {
    return { href: new URL(page, this.home) };
  }

  verdict({ tone, word }) {
    return this.say(`span.verdict.verdict--${tone}`, word);
  }

  lines(key, tag, lines) {
    const items = lines.map(({ text, page, place }) =>
      el("li", {}, this.say("a", text, this.link(page)), place && [" ", el("small", {}, place)]),
    );
    return items.length && [this.label("h3", key), el(tag, {}, items)];
  }

  output({ run }) {
    const parts = run.output.map(([text, isTheLabs]) => (isTheLabs ? el("mark", {}, text) : text));
    const hasLabsWords = run.output.some(([, isTheLabs]) => isTheLabs);
    return [
      this.say("p.guide-why__level", run.level),
      parts.length && [this.label("h3", "card.printed"), listing(el("samp", {}, parts))],
      hasLabsWords && el("p", {}, this.label("small", "card.own-words")),
    ];
  }

  sent({ sent, run }) {
    const calls = run.hasStarted ? sent.calls : [];
    const seen = run.seen.map((word) => this.say("span", word));
    return [
      this.label("h3", "card.started"),
      listing(sent.command),
      calls.length && this.label("h3", "card.called"),
      calls.map(([tool, text]) => listing(el("b", {}, tool), `\n${text}`)),
      this.label("h3", "card.saw"),
      el("p.guide-why__seen", {}, seen),
    ];
  }

  periods({ periods }) {
    const rows = periods.map(({ releases, verdict }) => [
      this.say("dt", releases),
      el("dd", {}, this.verdict(verdict)),
    ]);
    return rows.length && [this.label("h3", "site.by-release"), el("dl.guide-periods", {}, rows)];
  }

  rerun({ run }) {
    const needs = this.label("a", "card.again.needs", this.link(this.table.labSetup));
    return [
      this.label("h3", "card.again"),
      listing(el("kbd", {}, run.rerun)),
      el("p", {}, el("small", {}, needs)),
    ];
  }

  scenario({ action, conditions, settings }) {
    return el(
      "details.quote",
      {},
      this.label("summary", "site.scenario"),
      this.say("p", action),
      conditions !== null && this.say("p", conditions),
      Object.entries(settings).map(([path, text]) => [el("h3", {}, path), el("pre", {}, text)]),
    );
  }

  card(card) {
    const playground = this.link(`playground/#${card.playground}`);
    return el(
      "section.guide-why",
      {},
      el("h2", {}, this.say("b", card.row), " ", this.say("span", card.column)),
      el("p", {}, this.verdict(card.verdict)),
      card.run ? this.output(card) : this.say("p.guide-why__level", card.notRun),
      this.lines("card.why", "ol", card.reasons),
      this.lines("card.warnings", "ul", card.warnings),
      card.run ? this.sent(card) : this.label("p", "card.not-sent"),
      this.periods(card),
      card.run && this.rerun(card),
      this.scenario(card),
      card.playground && this.label("a.guide-try", "site.try", playground),
    );
  }
}

// The address is `cards/TABLE.html?release=RELEASE#CLAIM`, with or without a release.
export async function drawCard(address) {
  const { hash, searchParams } = new URL(address);
  const id = decodeURIComponent(hash.slice(1));
  const table = await tableOf(id);
  return new Painter(table, address).card(cardOn(table.cards, id, searchParams.get("release")));
}
