// Draws playing cards. Suits are paths, so they look the same whatever fonts a device has.

import { figure, h, svg } from "./dom.js";

/** Stands for the card in a slot whose column has left. */
export const GONE = "x";
const HIGHEST_NUMBER = 12;

// Each suit fills a box from -10 to 10.
const SUIT_PATHS = {
  H: "M0 9.5C-3 5-9.5 1-9.5-4C-9.5-10.5-1.8-11.5 0-5C1.8-11.5 9.5-10.5 9.5-4C9.5 1 3 5 0 9.5Z",
  D: "M0-10.5Q3.5-4.5 8.2 0Q3.5 4.5 0 10.5Q-3.5 4.5-8.2 0Q-3.5-4.5 0-10.5Z",
  S: "M0-10.5C3-6 9.2-2.5 9.2 2C9.2 7.2 3.4 8 1 4.2Q1.3 8 3.8 10H-3.8Q-1.3 8-1 4.2C-3.4 8-9.2 7.2-9.2 2C-9.2-2.5-3-6 0-10.5Z",
  C: "M-2.7-1.9A4.7 4.7 0 1 1 2.7-1.9A4.7 4.7 0 1 1 1 4.2Q1.3 8 3.8 10H-3.8Q-1.3 8-1 4.2A4.7 4.7 0 1 1-2.7-1.9Z",
};
const SUIT_WORDS = { C: "clubs", D: "diamonds", H: "hearts", S: "spades" };
const SUIT_SIGNS = { "♣": "clubs", "♦": "diamonds", "♥": "hearts", "♠": "spades" };
const RANK_WORDS = { J: "jack", Q: "queen", K: "king", A: "ace" };

const sides = (...rows) =>
  rows.flatMap((y) => [
    [37, y],
    [63, y],
  ]);
const middle = (...rows) => rows.map((y) => [50, y]);
const PIPS = {
  2: middle(32, 108),
  3: middle(30, 70, 110),
  4: sides(30, 110),
  5: [...sides(30, 110), ...middle(70)],
  6: sides(30, 70, 110),
  7: [...sides(30, 70, 110), ...middle(50)],
  8: [...sides(30, 70, 110), ...middle(50, 90)],
  9: [...sides(26, 55, 85, 114), ...middle(70)],
  10: [...sides(26, 56, 84, 114), ...middle(41, 99)],
};
const HEADWEAR = {
  K: "M37 55L34 38L43 46L50 34L57 46L66 38L63 55Z",
  Q: "M39 54L36 44Q42 49 44 41Q48 46 50 37Q52 46 56 41Q58 49 64 44L61 54Z",
  J: "M36 56Q34 43 49 43Q58 43 60 47Q61 38 69 36Q69 46 63 50L64 56Z",
};

const rankOf = (card) => card.slice(0, -1);
const pip = (suit, x, y, scale, turned) =>
  svg("path", { d: SUIT_PATHS[suit], transform: `translate(${x} ${y}) scale(${turned ? -scale : scale})` });

function court(rank, suit) {
  return [
    svg("rect", { class: "frame", x: 29, y: 29, width: 42, height: 82, rx: 5 }),
    svg("path", {
      class: "hair",
      d: rank === "Q" ? "M39 54Q32 72 36 84H64Q68 72 61 54Z" : "M38 55Q35 66 39 72H61Q65 66 62 55Z",
    }),
    svg("path", { d: "M29 106V93Q31 80 50 78Q69 80 71 93V106Q71 111 66 111H34Q29 111 29 106Z" }),
    svg("path", { class: "skin", d: "M41 54H59V66Q58 77 50 78Q42 77 41 66Z" }),
    rank === "K" &&
      svg("path", { class: "hair", d: "M41 66Q45 71 50 69Q55 71 59 66Q60 80 50 85Q40 80 41 66Z" }),
    svg("path", { class: "features", d: `M45.5 62v1M54.5 62v1${rank === "K" ? "" : "M47 70q3 2.5 6 0"}` }),
    svg("path", { class: "gold", d: HEADWEAR[rank] }),
    svg("g", { class: "paper" }, pip(suit, 50, 97, 0.8)),
  ];
}

function joker() {
  const letters = [..."JOKER"].map((letter, index) =>
    svg("text", { class: "small", x: 13, y: 20 + 15 * index }, letter),
  );
  return [
    letters,
    svg("path", { d: "M36 86Q38 64 26 62Q42 52 49 72Q47 52 57 42Q58 58 63 72Q70 54 86 64Q73 66 74 86Z" }),
    svg("rect", { class: "gold", x: 34, y: 85, width: 42, height: 9, rx: 4 }),
    [
      [27, 65],
      [57, 40],
      [85, 67],
    ].map(([cx, cy]) => svg("circle", { class: "gold", cx, cy, r: 4 })),
  ];
}

function face(card) {
  if (card === "JK") return joker();
  const [rank, suit] = [rankOf(card), card.at(-1)];
  const corner = (transform) =>
    svg(
      "g",
      { transform },
      svg("text", { class: rank === "10" && "ten", x: 14, y: 25 }, rank),
      pip(suit, 14, 37, 0.62),
    );
  let centre;
  if (rank === "A") centre = pip(suit, 50, 70, 2.3);
  else if (rank in HEADWEAR)
    centre = svg("g", { transform: "translate(-9 -12.6) scale(1.18)" }, court(rank, suit));
  else centre = PIPS[rank].map(([x, y]) => pip(suit, x, y, rank > 6 ? 0.92 : rank > 3 ? 1.08 : 1.3, y > 70));
  return [centre, corner(), corner("rotate(180 50 70)")];
}

/** Small cards drop the pips for one big rank and suit; the style sheet picks by size. */
function bigFace(card) {
  if (card === "JK") return null;
  return svg(
    "g",
    { class: "big" },
    svg("text", { x: 50, y: 60 }, rankOf(card)),
    pip(card.at(-1), 50, 100, 2.6),
  );
}

const isNumbered = (card) => /^-?\d+$/.test(card);

/** Water stands higher on a card that costs more, and a minus card is gold. */
function numberedPicture(card) {
  const depth = Number(card) / HIGHEST_NUMBER;
  const wave = `M0 ${134 - 116 * depth}q12.5-8 25 0t25 0t25 0t25 0V140H0Z`;
  const box = { viewBox: "0 0 100 140", preserveAspectRatio: "none", "aria-hidden": true };
  return h(
    "span",
    { class: ["card number", depth < 0 && "minus"], "data-id": card, style: `--depth: ${depth}` },
    depth > 0 && svg("svg", box, svg("path", { d: wave })),
    h("b", { "aria-hidden": true }, figure(card)),
  );
}

export function cardWords(card) {
  if (!card) return "face-down card";
  if (card === GONE) return "empty, as its column has left";
  if (isNumbered(card)) return card.replace("-", "minus ");
  if (card === "JK") return "joker";
  return `${RANK_WORDS[rankOf(card)] ?? rankOf(card)} of ${SUIT_WORDS[card.at(-1)]}`;
}

/** A sentence as a screen reader should say it: "K♥" becomes "king of hearts". */
export const spoken = (text) =>
  text.replace(
    /(10|[2-9JQKA])([♣♦♥♠])/g,
    (_, rank, sign) => `${RANK_WORDS[rank] ?? rank} of ${SUIT_SIGNS[sign]}`,
  );

/** A sentence with each card in it set off in its colour. */
export const withCards = (text) =>
  text
    .split(/((?:10|[2-9JQKA])[♣♦♥♠])/)
    .map((part, index) =>
      index % 2
        ? h(
            "b",
            { class: ["chip", /[♦♥]/.test(part) && "red"], role: "img", "aria-label": spoken(part) },
            `${part}\ufe0e`,
          )
        : part,
    );

/** The picture of a card, or of a back for null. Whatever holds it gives it a name. */
export function picture(card) {
  if (!card) return h("span", { class: "card back", "data-id": "back" });
  if (card === GONE) return h("span", { class: "card empty", "data-id": card });
  if (isNumbered(card)) return numberedPicture(card);
  const colour = card === "JK" ? "joker" : "DH".includes(card.at(-1)) ? "red" : "black";
  return h(
    "span",
    { class: ["card", colour], "data-id": card },
    svg(
      "svg",
      { viewBox: "0 0 100 140", "aria-hidden": true },
      svg("g", { class: "full" }, face(card)),
      bigFace(card),
    ),
  );
}

export const namedPicture = (card, attributes) =>
  h("span", { class: "place", role: "img", "aria-label": cardWords(card), ...attributes }, picture(card));

/** The attributes of an element, with these classes, within which hands lie in the game's rows and columns. */
export const laidOut = ({ rows, columns, numbered }, ...classes) => ({
  class: [...classes, rows > 1 ? "in-rows" : "in-hand", numbered && "numbered"],
  style: `--rows: ${rows}; --columns: ${columns}`,
});

export const suitIcon = (suit) =>
  svg(
    "svg",
    { class: ["suit", suit], viewBox: "-11 -11 22 22", role: "img", "aria-label": SUIT_WORDS[suit] },
    pip(suit, 0, 0, 1),
  );
