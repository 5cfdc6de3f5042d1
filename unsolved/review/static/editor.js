// Editing a card: the live preview, and passages found in the paper.

import { get, post, text } from "./server.js";

export class Editor {
  constructor(card) {
    this.card = card;
    this.form = card.querySelector(".editor");
    this.fields = this.form.elements;
    this.shown = card.querySelector("#statement");
    this.found = card.querySelector("#found");
    this.original = this.shown.innerHTML;
    this.passages = [];
    this.fields.statement.oninput = () => this.preview();
    this.shown.onclick = (event) => this.dropPassage(event.target.closest("p"));
    this.fields.find.onkeydown = (event) => {
      if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) this.find();
    };
  }

  async preview() {
    const draft = this.fields.statement.value;
    const html = await post("/api/preview", { text: draft }).then(text);
    if (draft === this.fields.statement.value) this.shown.innerHTML = html;
  }

  async find() {
    const q = this.fields.find.value.trim();
    if (!q) return;
    this.found.textContent = "Searching…";
    try {
      this.found.innerHTML = await get("/api/find", { work: this.card.dataset.work, q }).then(text);
      this.found.scrollIntoView({ block: "nearest" });
    } catch (error) {
      this.found.textContent = error.message;
    }
  }

  add(button) {
    const { quote, term, span } = button.dataset;
    this.passages.push({ term, quote, span: span.split(" ").map(Number) });
    this.fields.statement.value = `${quote}\n\n${this.fields.statement.value}`;
    button.disabled = true;
    button.textContent = "Added";
    this.preview();
  }

  dropPassage(paragraph) {
    const parts = this.fields.statement.value.split(/\n\s*\n/);
    const shown = [...this.shown.querySelectorAll("p:not(.flag)")];
    const at = shown.indexOf(paragraph);
    if (this.form.hidden || shown.length !== parts.length || at < 0 || at === parts.length - 1) return;
    paragraph.remove();
    const [dropped] = parts.splice(at, 1);
    this.passages = this.passages.filter((passage) => passage.quote !== dropped);
    this.fields.statement.value = parts.join("\n\n");
  }

  values() {
    const { statement, status, field, tag } = Object.fromEntries(new FormData(this.form));
    return { statement, status, field, tag, passages: this.passages };
  }

  reset() {
    this.form.reset();
    this.passages = [];
    this.shown.innerHTML = this.original;
    this.found.replaceChildren();
  }
}
