// The position on the page: the server's, under the edits that it has not yet acknowledged.

import { GONE } from "./cards.js";

export const UNSEEN = "?";
export const STOCK = "-";

const isCard = (card) => ![UNSEEN, STOCK, GONE].includes(card);

/** Whether a row's cards lie on the table now. What players took and threw may be anywhere. */
export const isOnTable = ({ size, kind }) => Boolean(size) || kind === "discards";

export class Position {
  /** By name: a row's cards, the text typed for it, or the turn, knock or toss. */
  edits = {};

  constructor(screen) {
    this.screen = screen;
  }

  /** Only the server reads typed text, so until it has, that row's cards are unknown. */
  get unread() {
    return Object.values(this.edits).some((edit) => typeof edit === "string");
  }

  /** Only the server works out which turn follows from the cards. */
  get turnUnknown() {
    return !this.turnSet && Object.keys(this.edits).length > 0;
  }

  get message() {
    const spelled = ([name, edit]) => [name, Array.isArray(edit) ? this.text(this.row(name)) : edit];
    return { game: this.screen.game, edits: Object.fromEntries(Object.entries(this.edits).map(spelled)) };
  }

  row(name) {
    return this.screen.rows.find((row) => row.name === name);
  }

  /** The turn, the knock or the toss. */
  value(name) {
    return this.edits[name] ?? this.screen[name];
  }

  get turnSet() {
    return "turn" in this.edits ? this.edits.turn !== null : this.screen.turn_set;
  }

  cards(row) {
    const edit = this.edits[row.name];
    const cards = Array.isArray(edit) ? edit : (row.cards ?? []);
    return row.size ? Array.from({ length: row.size }, (_, index) => cards[index] ?? UNSEEN) : [...cards];
  }

  text(row) {
    const edit = this.edits[row.name] ?? row.text;
    if (!Array.isArray(edit)) return edit;
    return row.size === 1 && edit[0] === UNSEEN ? "" : edit.join(" ");
  }

  /** The places other than `place` that hold `card`, if the deck has no further copy of it. */
  holders(card, place) {
    // Of a number's many copies, nobody could tell which one was meant to move.
    if (this.screen.numbers) return [];
    // The drawn card is the top discard as well, once that has been taken.
    const same = { top: "drawn", drawn: "top" }[place?.name];
    const [[top], [drawn]] = ["top", "drawn"].map((name) => this.cards(this.row(name)));
    const found = this.screen.rows
      .filter((row) => isOnTable(row) && row.name !== same)
      .flatMap((row) => this.cards(row).map((held, index) => ({ name: row.name, index, held })))
      .filter(({ name, index, held }) => held === card && !(name === place?.name && index === place.index));
    const copies = card === "JK" ? this.screen.jokers : this.screen.decks;
    const taken = !same && top === card && drawn === card;
    return isCard(card) && found.length - taken >= copies ? found : [];
  }

  /** A card that lies elsewhere on the table moves here. */
  put(card, place) {
    const row = this.row(place.name);
    const holders = isOnTable(row) ? this.holders(card, place) : [];
    const leaving = holders.slice(holders.at(-2)?.name === "top" ? -2 : -1);
    this.edits[row.name] = this.#with(card, row, place.index).slice(-row.most);
    for (const holder of leaving) this.remove(holder);
    return leaving;
  }

  /** A row's cards with one changed. A column leaves whole, and comes back whole. */
  #with(card, row, index) {
    const { columns } = this.screen.shape;
    const cards = this.cards(row);
    if (card === GONE || cards[index] === GONE) {
      for (let slot = index % columns; slot < row.size; slot += columns)
        cards[slot] = card === GONE ? GONE : UNSEEN;
    }
    cards[index] = card;
    return cards;
  }

  /** At the open end of a list, its last card goes. */
  remove({ name, index }) {
    const row = this.row(name);
    const cards = this.cards(row);
    this.edits[name] = row.size
      ? this.#with(UNSEEN, row, index)
      : cards.toSpliced(Math.min(index, cards.length - 1), 1);
  }

  clear() {
    for (const row of this.screen.rows) this.edits[row.name] = Array(row.size ?? 0).fill(UNSEEN);
    Object.assign(this.edits, { turn: null, knocked: 0, tossed: false });
  }

  /** The place to fill next: on through the cards that every position has, or the open end of a list. */
  after(place) {
    const row = this.row(place.name);
    if (!row.size) return { name: row.name, index: this.cards(row).length };
    const places = this.screen.rows
      .filter(({ kind, size }) => size && kind !== "drawn")
      .flatMap((each) => this.cards(each).map((card, index) => ({ name: each.name, index, card })));
    const at = places.findIndex(({ name, index }) => name === place.name && index === place.index);
    return (at >= 0 && places.slice(at + 1).find(({ card }) => card !== GONE)) || place;
  }

  /** What may go in a row besides the deck's cards, each with its words. */
  extras(row) {
    return [
      this.screen.jokers > 0 && ["JK", "Joker"],
      row.kind.endsWith("took") && [STOCK, "Stock"],
      !isOnTable(row) && [UNSEEN, "Forgot"],
      row.size > 1 && this.screen.slots && [UNSEEN, "Unseen"],
      row.size > 1 && this.screen.columns_leave && [GONE, "Column gone"],
    ].filter(Boolean);
  }

  placeWords({ name, index }) {
    const row = this.row(name);
    if (row.size === 1) return row.label;
    if (row.size) return `${row.label}, ${this.screen.slots ? "slot" : "card"} ${index + 1}`;
    const count = this.cards(row).length;
    return `${row.label}, ${index < count ? `${index + 1} of ${count}` : "add a card"}`;
  }
}
