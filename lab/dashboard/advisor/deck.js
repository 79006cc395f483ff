// The deck that fills the chosen place, and the keys that stand in for it.

import { cardWords, picture } from "./cards.js";
import { button, h } from "./dom.js";
import { STOCK, UNSEEN } from "./position.js";

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const SUITS = ["C", "D", "S", "H"];
export const DECK = SUITS.flatMap((suit) => RANKS.map((rank) => rank + suit));
const ARROWS = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -RANKS.length, ArrowDown: RANKS.length };

export function deck({ position, chosen, cursor }) {
  const row = position.row(chosen.name);
  const extras = position.extras(row);
  const key = (card) => {
    const used = row.size && position.holders(card, chosen).length > 0;
    return h(
      "button",
      {
        type: "button",
        "data-id": `card:${card}`,
        "data-do": "put",
        "data-value": card,
        "aria-label": cardWords(card),
        "aria-description": used ? "on the table" : null,
        tabindex: card === cursor ? 0 : -1,
      },
      h("span", { class: ["place", used && "idle"] }, picture(card)),
    );
  };
  const words = position.placeWords(chosen);
  return h(
    "div",
    { class: "deck", role: "group", "aria-label": `Deck, for: ${words}`, "data-id": "deck" },
    h("p", { "aria-hidden": true }, words),
    h(
      "div",
      { class: "buttons" },
      extras.map(([value, label]) => button(label, "put", { value })),
      row.kind === "drawn" && button("The top discard", "takeTop"),
      !extras.some(([, label]) => label === "Unseen") && button("Remove", "remove"),
      button("Done", "done"),
    ),
    h("div", { class: "pack", role: "toolbar", "aria-label": "Cards" }, DECK.map(key)),
  );
}

/** The card that an arrow key leads to from `card`, or nothing for another key. */
export const neighbour = (card, key) => DECK[(DECK.indexOf(card) + ARROWS[key] + DECK.length) % DECK.length];

/** Reads one more key after the `rank` typed so far. It gives a `card`, a `rank`, or null for any other key. */
export function spell(rank, key) {
  const sign = key.toUpperCase();
  if (rank && SUITS.includes(sign)) return { card: rank + sign };
  if (rank === "J" && sign === "K") return { card: "JK" };
  if (sign === UNSEEN || sign === STOCK) return { card: sign };
  if (["1", "0", "T"].includes(sign)) return { rank: "10" };
  return RANKS.includes(sign) ? { rank: sign } : null;
}
