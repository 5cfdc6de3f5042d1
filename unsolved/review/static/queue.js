// The items still to be shown. The next few are fetched ahead, so that each shows at once.

import { get, json } from "./server.js";

const AHEAD = 4;

export class Queue {
  constructor(options) {
    this.options = options;
    this.items = [];
    this.cards = new Map();
    this.others = new Map();
    this.skipped = new Set();
    this.total = 0;
  }

  async refill() {
    const query = { ...this.options, skipped: this.skipped.size };
    const { items, total } = await get("/api/queue", query).then(json);
    this.items = items.filter((item) => !this.skipped.has(item));
    this.total = total;
    this.cards.clear();
  }

  card(item) {
    if (!this.cards.has(item)) {
      const card = get("/api/card", { ...this.options, item }).then(json);
      card.then(
        (loaded) => {
          this.others.set(item, loaded.other);
          preload(loaded);
        },
        () => this.cards.delete(item),
      );
      this.cards.set(item, card);
    }
    return this.cards.get(item);
  }

  // One at a time, so that a decision being saved never waits behind several.
  async fetchAhead() {
    for (const item of this.items.slice(1, 1 + AHEAD)) await this.card(item).catch(() => {});
  }

  drop(gone) {
    this.items = this.items.filter((item) => !gone.includes(item));
    gone.forEach((item) => this.cards.delete(item));
  }

  // Which of two close problems is kept may have changed, so these cards are fetched again.
  forgetPairsWith(ids) {
    for (const [item, other] of this.others) if (ids.includes(other)) this.cards.delete(item);
  }

  putFirst(item) {
    this.drop([item]);
    this.skipped.delete(item);
    this.items.unshift(item);
  }
}

function preload(card) {
  for (const [, path] of card.html.matchAll(/<image href="(\/page\/[0-9a-f/]+\.png)"/g)) new Image().src = path;
}
