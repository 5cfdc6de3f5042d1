// The card that is shown, and the way of each decision to the store and back.

import { run } from "./controls.js";
import { draftKey, Editor } from "./editor.js";
import { latestAction, listRecent, report, say, warn } from "./notices.js";
import { Queue } from "./queue.js";
import { Reader } from "./reader.js";
import { get, json, post, text } from "./server.js";

export const holder = document.getElementById("card");
export const shown = { card: null, editor: null, reader: null };

const { mode, item: onlyItem } = holder.dataset;
const optionsNow = () => ({ ...Object.fromEntries(new URLSearchParams(location.search)), spot: mode === "spot", asking: mode !== "single" });
export const queue = new Queue(optionsNow(), history.state?.skipped);

const steps = []; // this tab's skips and actions, for undo
let saving = Promise.resolve();
let unsaved = 0;

// Saves and listings take turns, so that no listing is older than a save before it.
function inTurn(step) {
  const done = saving.then(step);
  saving = done.catch(() => {});
  return done;
}

export const saved = () => saving;

export function openPanel(name, question = "") {
  for (const panel of holder.querySelectorAll("[data-panel]")) {
    panel.hidden = panel.dataset.panel !== name;
    if (!panel.hidden) panel.querySelector(".ask")?.replaceChildren(question);
  }
  document.activeElement.blur();
}

function display(html) {
  holder.innerHTML = html;
  const card = (shown.card = holder.querySelector(".card"));
  shown.editor = card?.querySelector(".editor") && new Editor(card);
  shown.reader = shown.editor && new Reader(card);
  // After long context, the question itself would be out of sight.
  const question = card?.querySelector(".drift, #statement > p:last-child");
  if (question) question.closest(".scroll").scrollTop = question.offsetTop - 40;
  if (shown.editor?.wasOpen && !document.body.matches(".read-only")) {
    openPanel("edit");
    shown.editor.sync().catch((error) => warn(error.message));
  }
  if (mode === "single") return;
  history.replaceState({ item: card?.dataset.id, skipped: [...queue.skipped] }, "");
  scrollTo(0, 0);
}

export async function show() {
  if (mode === "single") {
    queue.forget([onlyItem]);
    const [card, page] = await Promise.all([queue.card(onlyItem), get(location.pathname).then(text)]);
    document.querySelector(".columns").replaceWith(new DOMParser().parseFromString(page, "text/html").querySelector(".columns"));
    return display(card.html);
  }
  for (let isFresh = false; ; ) {
    if (!queue.cards.has(queue.items[0])) await saving;
    if (!queue.items.length && !isFresh) isFresh = await inTurn(recount).then(() => true);
    const [item] = queue.items;
    if (!item) break;
    const next = await queue.card(item);
    if (next.due) {
      display(next.html);
      saving.then(() => queue.fetchAhead());
      return;
    }
    queue.drop([item]);
    queue.forget([item]);
  }
  display(document.getElementById("empty").innerHTML);
  holder.querySelector("h2").textContent = queue.whyEmpty();
  holder.querySelector("[data-do=again]").hidden = !queue.listing.total;
  holder.querySelector("[data-do=unfilter]").hidden = !queue.listing.filtered;
}

async function recount() {
  await Promise.all([listRecent(onlyItem), mode === "single" || queue.refill()]);
  if (mode === "single") return;
  const { decided, total } = queue.listing;
  if (mode === "spot") document.getElementById("rate").innerHTML = await get("/api/error-rate", queue.options).then(text);
  document.getElementById("count").textContent = mode === "spot" ? `${decided} checked` : `${decided} decided today, ${total} left`;
  document.getElementById("bar").value = mode === "spot" ? decided / 50 : decided / (decided + total || 1);
}

export async function start(item = history.state?.item) {
  queue.options = optionsNow();
  queue.front = [];
  await inTurn(recount);
  queue.cards.clear();
  if (item && queue.mayHave(item) && !queue.skipped.has(item)) queue.putFirst(item);
  await show();
}

// Take in what the store says that an action did.
async function settle(words, answer, withOwn) {
  queue.forget([...answer.named, ...answer.others]);
  if (answer.action) steps.push({ action: answer.action });
  await recount().catch((error) => warn(`The counts are out of date: ${error.message}`));
  report(words, answer, withOwn);
}

// Wait for the store, and show the problem again if it still waits. A refusal loses no typing.
export async function act(words, path, body) {
  const { id, label } = shown.card.dataset;
  say("Saving…");
  await inTurn(async () => {
    const answer = await post(path, body, queue.options).then(json).catch(async (error) => {
      queue.forget([id]);
      if (error.stale) display((await queue.card(id)).html);
      await recount().catch(() => {});
      throw Object.assign(new Error(`Not saved (${label}): ${error.message}`), { item: id });
    });
    if (body.edit && body.verdict !== "confirm") localStorage.removeItem(draftKey(id));
    await settle(words, answer, body.verdict !== "same");
    queue.drop([id]);
    const again = queue.listing.items.includes(id) || answer.waiting.includes(id) || !answer.named.includes(id);
    queue.putFirst(...(again ? [id] : []), ...answer.added);
  });
  await show();
}

// The next item shows while a plain verdict is being saved. If saving fails, this one comes back.
export async function decide(verdict, more = {}) {
  const { id, stamp, other, label } = shown.card.dataset;
  const choice = { verdict, id, stamp, other: other || null, spot: queue.options.spot, ...more };
  const gone = more.paper ?? [id];
  const words = `Saved: ${verdict} (${gone.length > 1 ? `${gone.length} problems` : label})`;
  if (more.edit || verdict === "solved" || mode === "single") return act(words, "/api/decide", choice);
  const options = queue.options;
  unsaved += 1;
  gone.forEach((item) => queue.leaving.add(item));
  queue.drop(gone);
  queue.forget(verdict === "distinct" ? gone.slice(0, 1) : gone);
  inTurn(async () => {
    try {
      const answer = await post("/api/decide", choice, options).then(json);
      await settle(words, answer, verdict !== "same");
      queue.putFirst(...answer.waiting.filter((item) => queue.mayHave(item)));
      if (answer.others.includes(shown.card?.dataset.id)) refresh(shown.card);
    } catch (error) {
      say("");
      warn(`Not saved (${label}): ${error.message}`, id);
      queue.cards.clear();
      // It comes next, and not at once, so that a key meant for another item does not land on it.
      queue.putFirst(id);
      await recount().catch(() => {});
    } finally {
      gone.forEach((item) => queue.leaving.delete(item));
      unsaved -= 1;
    }
  });
  await show();
}

// The last decision has changed the card that came after it.
function refresh(card) {
  run(() => {
    if (card !== shown.card || card.querySelector("[data-panel=main]").hidden) return;
    queue.putFirst(card.dataset.id);
    return show();
  }, true);
}

export function skip() {
  const { id } = shown.card.dataset;
  inTurn(() => steps.push({ skipped: id }));
  queue.skipped.add(id);
  return show();
}

// With no action given, it is this tab's last step, or else the latest in the list.
export async function undo(given) {
  await saving;
  const step = given ? { action: Number(given) } : (steps.at(-1) ?? { action: Number(latestAction()) });
  const forgetStep = () => steps.splice(0, steps.length, ...steps.filter((s) => s !== step && !(s.action && s.action === step.action)));
  if (step.skipped) {
    forgetStep();
    queue.putFirst(step.skipped);
    return show();
  }
  if (!step.action) return say("There is nothing to undo.");
  await inTurn(async () => {
    const answer = await post(`/api/undo/${step.action}`).then(json).catch(async (error) => {
      if (error.stale) forgetStep();
      await recount().catch(() => {});
      throw new Error(`Not undone: ${error.message}`);
    });
    forgetStep();
    const told = document.querySelector(`[data-action="${step.action}"]`)?.previousElementSibling;
    await settle(told ? `Undone: ${told.querySelector("a").textContent}, ${told.querySelector("strong").textContent}` : "Undone", answer);
    queue.front = [];
    queue.putFirst(...answer.named.slice(0, 1).filter((item) => queue.listing.items.includes(item) || (queue.mayHave(item) && answer.waiting.includes(item))));
  });
  // To undo its adding leaves no problem to show.
  if (mode === "single") await show().catch(() => location.assign(`/paper?${new URLSearchParams({ work: shown.card.dataset.work })}`));
  else await show();
}

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
