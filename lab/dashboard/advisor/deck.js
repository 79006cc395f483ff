// The deck that fills the chosen place, and the keys that stand in for it.

import { cardWords, GONE, picture } from "./cards.js";
import { button, h } from "./dom.js";
import { isOnTable, STOCK, UNSEEN } from "./position.js";

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const SUITS = ["C", "D", "S", "H"];
const SUITED = SUITS.flatMap((suit) => RANKS.map((rank) => rank + suit));

/** The cards to choose from, and how many of them make a line. */
export const packOf = ({ numbers }) =>
  numbers ? { cards: numbers, line: Math.ceil(numbers.length / 2) } : { cards: SUITED, line: RANKS.length };

export function deck({ position, chosen, cursor }) {
  const { cards, line } = packOf(position.screen);
  const row = position.row(chosen.name);
  const extras = position.extras(row);
  const key = (card) => {
    const used = isOnTable(row) && position.holders(card, chosen).length > 0;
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
    h(
      "div",
      { class: "pack", role: "toolbar", "aria-label": "Cards", style: `--line-length: ${line}` },
      cards.map(key),
    ),
    position.screen.numbers && h("small", { class: "quiet" }, "Or type the numbers, with a space after a 1."),
  );
}

/** The card that an arrow key leads to from `card`, or nothing for another key. */
export function neighbour(screen, card, key) {
  const { cards, line } = packOf(screen);
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -line, ArrowDown: line }[key];
  return step && cards.at((cards.indexOf(card) + step) % cards.length);
}

const put = (value) => ({ do: "put", value });

/**
 * Reads one more key after the part of a card that was `typed` before it. It gives the `inputs` that the key
 * stands for and what is `typed` now, or null for a key that spells nothing.
 */
export function spell({ numbers }, typed, key) {
  const sign = key.toUpperCase();
  const blanks = [UNSEEN, GONE].includes(key.toLowerCase()) && [put(key.toLowerCase())];
  return numbers ? spellNumber(numbers, typed, sign, blanks) : spellSuited(typed, sign, blanks);
}

function spellSuited(rank, sign, blanks) {
  if (rank && SUITS.includes(sign)) return { inputs: [put(rank + sign)] };
  if (rank === "J" && sign === "K") return { inputs: [put("JK")] };
  if (blanks || sign === STOCK) return { inputs: blanks || [put(sign)] };
  if (["1", "0", "T"].includes(sign)) return { inputs: [], typed: "10" };
  return RANKS.includes(sign) ? { inputs: [], typed: sign } : null;
}

/** A 1 is laid at once, but its place stays chosen until the next key tells it from a 10, 11 or 12. */
function spellNumber(numbers, typed, sign, blanks) {
  const read = (text) => {
    const whole = numbers.includes(text);
    if (!numbers.some((number) => number !== text && number.startsWith(text)))
      return whole ? { inputs: [put(text)] } : null;
    return { inputs: whole ? [{ ...put(text), stay: true }] : [], typed: text };
  };
  const longer = typed && read(typed + sign);
  if (longer) return longer;
  const ended = numbers.includes(typed) ? [put(typed)] : [];
  if (blanks || [" ", ","].includes(sign)) return { inputs: [...ended, ...(blanks || [])] };
  const fresh = read(sign);
  return fresh && { ...fresh, inputs: [...ended, ...fresh.inputs] };
}
