// Reviewing by keyboard. A button names its key and its action, and the keys press the buttons.

import { Editor } from "./editor.js";
import { Queue } from "./queue.js";
import { get, json, post, text } from "./server.js";

const holder = document.getElementById("card");
const { mode, item: onlyItem } = holder.dataset;
const options = { ...Object.fromEntries(new URLSearchParams(location.search)), spot: mode === "spot", asking: mode !== "single" };
const queue = new Queue(options);
const steps = []; // what undo takes back
let card, editor, wholePaper;
let decided = 0;
let busy = false;
let saving = Promise.resolve();
let unsaved = 0;
let errorUntil = 0;

function say(message, isError = false) {
  const line = document.getElementById("message");
  if (!isError && Date.now() < errorUntil) return; // a later success must not hide a failure
  errorUntil = isError ? Date.now() + 8000 : 0;
  line.textContent = message;
  line.className = isError ? "error" : "";
}

function openPanel(name) {
  for (const panel of holder.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== name;
  document.activeElement.blur();
}

function display(html) {
  holder.innerHTML = html;
  card = holder.querySelector(".card");
  editor = card?.querySelector(".editor") ? new Editor(card) : null;
  wholePaper = false;
  // After long context, the question itself would be out of sight.
  const question = card?.querySelector("#statement > p:last-child");
  const pane = question?.closest(".scroll");
  if (pane) pane.scrollTop = question.offsetTop - 40;
  if (mode === "single") return;
  const left = Math.max(queue.total, 0);
  document.getElementById("count").textContent = `${decided} decided` + (mode === "spot" ? "" : `, ${left} left`);
  document.getElementById("bar").value = mode === "spot" ? decided / 50 : decided / (decided + left || 1);
  scrollTo(0, 0);
}

async function show() {
  if (mode === "single") {
    await saving;
    queue.drop([onlyItem]);
    display((await queue.card(onlyItem)).html);
    const fresh = new DOMParser().parseFromString(await get(location.pathname).then(text), "text/html");
    return document.querySelector(".columns").replaceWith(fresh.querySelector(".columns"));
  }
  for (let refilled = false; ; ) {
    if (!queue.items.length && !refilled) {
      await saving;
      await queue.refill();
      refilled = true;
    }
    if (!queue.items.length) break;
    if (!queue.cards.has(queue.items[0])) await saving;
    const next = await queue.card(queue.items[0]);
    if (next.due) {
      display(next.html);
      saving.then(() => queue.fetchAhead());
      return;
    }
    queue.drop([queue.items[0]]);
    queue.total -= 1;
  }
  display(document.getElementById("empty").innerHTML);
  holder.querySelector("[data-do=again]").hidden = !queue.skipped.size;
}

// The next item shows while this one is being saved. If saving fails, this one comes back.
async function decide(verdict, more = {}) {
  const { id, stamp, other, paper } = card.dataset;
  const gone = wholePaper ? [...new Set([id, ...paper.split(" ")])] : [id];
  const choice = { verdict, id, stamp, other: other || null, paper: wholePaper ? gone : null, spot: options.spot, ...more };
  const step = { id, count: gone.length };
  const save = async () => {
    step.action = (await post("/api/decide", choice).then(json)).action;
    say(`Saved: ${verdict}` + (gone.length > 1 ? ` (${gone.length} problems)` : ""));
    showRate();
  };
  if (more.edit) {
    say("Saving…");
    await saving;
    // Waited for, so that a failure loses no typing.
    await save().catch(async (error) => {
      if (error.stale) await reopen(id, more.edit.statement);
      throw error;
    });
  } else {
    unsaved += 1;
    saving = saving.then(save).catch((error) => failed(step, error)).finally(() => (unsaved -= 1));
  }
  steps.push(step);
  count(step, 1);
  queue.drop(gone);
  queue.forgetPairsWith(verdict === "distinct" ? [] : gone);
  await show();
}

async function reopen(id, draft) {
  queue.cards.delete(id);
  display((await queue.card(id)).html);
  openPanel("edit");
  editor.fields.statement.value = draft;
}

function failed(step, error) {
  steps.splice(steps.indexOf(step), 1);
  count(step, -1);
  say(`Not saved: ${error.message}`, true);
  if (error.stale) return queue.cards.clear();
  // It comes next, and not at once, so that a key meant for another item does not land on it.
  queue.items.splice(1, 0, step.id);
}

function count(step, sign) {
  decided += sign * step.count;
  queue.total -= sign * step.count;
}

async function showRate() {
  if (mode === "spot") document.getElementById("rate").innerHTML = await get("/api/error-rate").then(text);
}

const actions = {
  accept: () => decide("accept"),
  reject: (button) => decide("reject", { reason: button.dataset.reason }),
  same: () => decide("same"),
  distinct: () => decide("distinct"),
  confirm: () => decide("confirm"),
  partly: () => decide("confirm", { edit: { ...editor.values(), status: "partially_solved" } }),
  dismiss: () => decide("dismiss"),
  save: () => decide("accept", { edit: editor.values() }),
  rejecting: () => openPanel("reject"),
  add: (button) => editor.add(button),
  choose: () => card.querySelector("[name=file]").click(),
  paper() {
    wholePaper = true;
    openPanel("paper");
  },
  otherReason() {
    Object.assign(card.querySelector("[name=reason]"), { hidden: false }).focus();
  },
  editing() {
    openPanel("edit");
    editor.fields.statement.focus();
  },
  find(button) {
    openPanel("edit");
    editor.fields.find.value = button.dataset.term ?? card.querySelector(".term")?.dataset.term ?? "";
    editor.fields.find.select();
    editor.fields.find.focus();
    editor.find();
  },
  cancel() {
    wholePaper = false;
    editor.reset();
    openPanel("main");
  },
  skip() {
    steps.push({ id: card.dataset.id, count: 0 });
    queue.skipped.add(card.dataset.id);
    queue.drop([card.dataset.id]);
    return show();
  },
  again() {
    queue.skipped.clear();
    return show();
  },
  async undo() {
    await saving;
    const step = steps.pop();
    if (!step) return say("There is nothing to undo.");
    if (step.action) {
      await post(`/api/undo/${step.action}`).catch((error) => {
        if (!error.stale) steps.push(step);
        throw error;
      });
      count(step, -1);
      if (step.count > 1) await queue.refill();
      showRate();
    }
    say("Undone");
    queue.cards.clear();
    queue.putFirst(step.id);
    await show();
  },
};

async function run(action, patient = false) {
  // A verdict pressed too early is for an item not yet seen; an undo can simply wait its turn.
  while (busy && patient) await new Promise((resume) => setTimeout(resume, 20));
  if (busy) return;
  busy = true;
  try {
    await action();
  } catch (error) {
    say(error.message, true);
  } finally {
    busy = false;
  }
}

holder.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-do]");
  if (button) run(() => actions[button.dataset.do](button), button.dataset.do === "undo");
});

holder.addEventListener("submit", (event) => {
  event.preventDefault();
  const reason = event.target.elements.reason?.value.trim();
  if (reason) run(() => decide("reject", { reason }));
});

holder.addEventListener("change", (event) => {
  const file = event.target.files?.[0];
  if (!file) return;
  event.target.value = "";
  run(async () => {
    say(`Reading ${file.name}…`);
    const query = new URLSearchParams({ work: card.dataset.work, name: file.name });
    say((await post(`/api/supply?${query}`, file).then(json)).said);
    await queue.refill();
    await show();
  });
});

document.addEventListener("keydown", (event) => {
  const held = event.ctrlKey || event.metaKey;
  const key = event.key === "Escape" ? "Esc" : held && event.key === "Enter" ? "Ctrl+Enter" : event.key.toLowerCase();
  const typing = event.target.matches("input, textarea, select");
  if (event.repeat || (key.length === 1 && (typing || held || event.altKey))) return;
  const button = [...holder.querySelectorAll("button[data-key]")].find((b) => b.dataset.key === key && b.offsetParent);
  if (!button) return;
  event.preventDefault();
  button.click();
});

document.querySelector(".filters")?.addEventListener("change", (event) => event.currentTarget.submit());
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

showRate();
run(show);
