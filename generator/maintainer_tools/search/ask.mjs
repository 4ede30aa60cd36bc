// Runs beside a copy of the site's search. Reads [language, query] pairs, and prints their results.

import { readFileSync } from "node:fs";

const beside = (name) => new URL(name, import.meta.url);
const { SearchIndex } = await import(beside("search.js"));
const { default: MiniSearch } = await import(beside("search-libraries/minisearch.js"));
const { stemmer } = await import(beside("search-libraries/stemmer.js"));

const indexes = {};
const answers = JSON.parse(readFileSync(0, "utf8")).map(([language, query]) => {
  const data = () => JSON.parse(readFileSync(beside(`search-${language}.json`), "utf8"));
  indexes[language] ??= new SearchIndex(data(), { MiniSearch, stemmer });
  return indexes[language].search(query).map(({ url }) => url);
});
console.log(JSON.stringify(answers));
