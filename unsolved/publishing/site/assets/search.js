// Search the index that search_index.py wrote. A result has every word, in any of its forms.

const A_PAGE = 20;
const UNACCENTED = { ł: "l", ø: "o", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe" };
const GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau upsilon phi chi psi omega".split(" ");
const ENDING = /^(s|es|e?d|ing|ings|al|ly|ity|ities|ness|er|ers|e|y|ies)?$/;

const form = document.querySelector(".finder");
const [count, results, more] = ["count", "results", "more"].map((id) => document.getElementById(id));
const parts = new Map();
let ranked = [];
let latest = 0; // a slow answer to an earlier query is dropped

function load(name) {
  if (!parts.has(name)) {
    const part = {};
    part.content = new Promise((resolve, reject) => {
      part.resolve = resolve;
      const script = Object.assign(document.createElement("script"), { src: `search/${name}.js` });
      script.onerror = () => reject(parts.delete(name));
      document.head.append(script);
    });
    parts.set(name, part);
  }
  return parts.get(name).content;
}

// Each of the index's scripts calls this.
window.loaded = (name, content) => parts.get(name).resolve(content);

function wordsIn(query, stopWords) {
  const plain = query.normalize("NFKD").toLowerCase()
    .replace(/\p{M}|['’]s\b/gu, "")
    .replace(/[łøđıßæœ]/g, (letter) => UNACCENTED[letter])
    .replace(/[α-ω]/g, (letter) => ` ${GREEK[letter.charCodeAt(0) - "α".charCodeAt(0)]} `)
    .replace(/\b(?:arxiv|doi):|\\(?:math|text)[a-z]+/g, " ");
  const words = [...new Set(plain.match(/[\p{L}\p{N}]+/gu))];
  const telling = words.filter((word) => !stopWords.includes(word));
  return telling.length ? telling : words;
}

// The browser has no stemmer. A word that no paper uses is taken for a form or the start of others.
function stemsOf(word, { stems, scores }) {
  if (Object.hasOwn(stems, word)) return [stems[word]];
  const american = word.replace(/(?<=\w{3})our/, "or");
  const isForm = (known) => known.length > 2 && american.startsWith(known) && ENDING.test(american.slice(known.length));
  const forms = [...Object.keys(stems).filter(isForm).map((known) => stems[known]), ...Object.keys(scores).filter(isForm)];
  if (forms.length || word.length < 3) return forms;
  return Object.keys(stems).filter((known) => known.startsWith(word)).map((known) => stems[known]);
}

async function scoresOf(word, all) {
  const start = /^[a-z0-9]+$/.test(word.slice(0, 2)) ? word.slice(0, 2) : "other";
  const found = new Map();
  if (!all.shards.includes(start)) return found;
  const shard = await load(`words-${start}`);
  for (const stem of new Set(stemsOf(word, shard))) {
    const pairs = shard.scores[stem];
    for (let at = 0; at < pairs.length; at += 2) found.set(pairs[at], Math.max(pairs[at + 1], found.get(pairs[at]) ?? 0));
  }
  return found;
}

async function search() {
  const turn = ++latest;
  const { q, subject, status } = Object.fromEntries(new FormData(form));
  const all = await load("all");
  const words = wordsIn(q, all.stopWords);
  const scores = await Promise.all(words.map((word) => scoresOf(word, all)));
  if (turn !== latest) return;
  const isWanted = (n) => (!status || all.status[n] === status) && (!subject || all.fields[all.field[n]] === subject);
  const total = (n) => scores.reduce((sum, ofWord) => sum + ofWord.get(n), 0);
  ranked = [...all.status.keys()].filter((n) => isWanted(n) && scores.every((ofWord) => ofWord.has(n)));
  ranked.sort((a, b) => total(b) - total(a));
  await show(0, words.filter((_, at) => !scores[at].size));
}

async function show(from, unknown = []) {
  const turn = latest;
  const { cardsAFile } = await load("all");
  const card = async (n) => (await load(`cards-${Math.floor(n / cardsAFile)}`))[n % cardsAFile];
  const cards = await Promise.all(ranked.slice(from, from + A_PAGE).map(card));
  if (turn !== latest) return;
  while (results.children.length > from) results.lastElementChild.remove();
  results.insertAdjacentHTML("beforeend", cards.join("")); // escaped when the site was built
  more.hidden = results.children.length >= ranked.length;
  count.textContent = ranked.length
    ? `${ranked.length.toLocaleString("en")} problem${ranked.length === 1 ? "" : "s"}`
    : unknown.length ? `No problem has the word “${unknown[0]}”.` : "No problem matches.";
}

function failed() {
  count.textContent = "The index could not be loaded. Check the connection, and reload the page.";
}

async function start() {
  for (const field of (await load("all")).fields) form.elements.subject.add(new Option(field));
  for (const [name, value] of new URLSearchParams(location.search)) {
    if (form.elements.namedItem(name)) form.elements.namedItem(name).value = value;
  }
  await search();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", `?${query}`);
  search().catch(failed);
});
more.addEventListener("click", () => show(results.children.length).catch(failed));
start().catch(failed);
