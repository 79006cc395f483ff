// The cards on the cloth: each player's seat, the stock and the pile.

import { cardWords, GONE, namedPicture, picture, suitIcon, withCards } from "./cards.js";
import { moveAt } from "./commands.js";
import { figure, h, plural } from "./dom.js";
import { PICK_KEYS } from "./keys.js";

export function lives({ lives: left, county, out }, full) {
  if (out) return h("span", { class: "tag" }, "Out");
  if (county) return h("span", { class: "tag warning" }, "On the county");
  const chips = Array.from({ length: full }, (_, index) =>
    h("i", { class: index < left ? "life" : "life lost" }),
  );
  return h("span", { class: "lives", role: "img", "aria-label": plural(left, "life", "lives") }, chips);
}

function marks(card) {
  return [
    card.taken && h("span", { class: "mark" }, "taken"),
    card.drawn && h("span", { class: "mark new" }, "new"),
    card.alike && h("span", { class: "points paired" }, "alike"),
    card.points !== undefined &&
      h("span", { class: ["points", card.paired && "paired"] }, figure(card.points)),
  ];
}

function cardLabel(card, position) {
  return [
    `${position + 1}: ${cardWords(card.card)}`,
    card.remembered && "remembered, face down",
    card.taken && "just taken",
    card.drawn && "just drawn",
    card.paired && "paired",
    card.alike && "one of four alike",
    card.points !== undefined && plural(card.points, "point"),
  ]
    .filter(Boolean)
    .join(", ");
}

function handCard(page, seat, card, position) {
  const { board, hint } = page.table;
  const look = ["place", card.remembered && "remembered", card.counts === false && "idle"];
  const common = { "aria-label": cardLabel(card, position), "data-place": `${seat.seat}:${position}` };
  if (!seat.own || card.card === GONE)
    return h("span", { ...common, class: look, role: "img" }, picture(card.card), marks(card));
  const move = moveAt(board, position);
  const key = PICK_KEYS[position];
  return h(
    "button",
    {
      ...common,
      type: "button",
      class: [...look, move && "playable", move && move === hint?.move && "hinted"],
      "data-id": `pick:${position}`,
      "data-do": "pick",
      "data-value": position,
      "aria-keyshortcuts": key,
      "aria-pressed": board.draws_to_hand ? page.selected === position : null,
    },
    picture(card.card),
    marks(card),
    h("span", { class: "position", "aria-hidden": true }, position + 1, key !== `${position + 1}` && h("kbd", {}, key)),
  );
}

function scoreTag({ score, suit }, board) {
  if (score === null) return null;
  const label = board.draws_to_hand ? "Best total " : "Scores ";
  return h(
    "span",
    { class: "tag score" },
    h("span", { class: "unseen" }, label),
    figure(score),
    suit && suitIcon(suit),
  );
}

export function seatView(page, seat) {
  const { board, scorecard } = page.table;
  const standing = scorecard?.players[seat.player];
  return h(
    "section",
    {
      class: ["seat", seat.near ? "near" : "across", seat.to_move && "to-move"],
      "data-id": `seat-${seat.player}`,
      "aria-label": seat.name,
    },
    h(
      "div",
      { class: "plate" },
      h("bdi", { class: "name" }, seat.name),
      scorecard?.lives && lives(standing, scorecard.lives),
      scoreTag(seat, board),
      seat.ended && h("span", { class: "tag warning" }, seat.ended),
    ),
    h(
      "div",
      { class: "hand", "data-place": seat.seat },
      seat.cards.map((card, position) => handCard(page, seat, card, position)),
    ),
    !seat.near && !page.table.showdown && h("p", { class: "last" }, withCards(seat.last)),
  );
}

function heap(page, { name, caption, label, command, move, content }) {
  const { board, hint } = page.table;
  const playable = board.legal.includes(move);
  return h(
    "div",
    { class: "heap" },
    h(
      "button",
      {
        type: "button",
        class: ["place", name, playable && "playable", playable && hint?.move === move && "hinted"],
        "data-id": name,
        "data-place": name,
        "data-do": command,
        "aria-label": label,
        "aria-disabled": !playable,
      },
      content ?? h("span", { class: "card empty" }),
    ),
    h("span", { class: "caption", "aria-hidden": true }, caption),
  );
}

function heldCard({ held }) {
  return h(
    "div",
    { class: "heap" },
    held
      ? namedPicture(held.card, { "data-place": "held", "aria-label": `Drawn: ${cardWords(held.card)}` })
      : h("span", { class: "place", "data-place": "held" }, h("span", { class: "card empty" })),
    h("span", { class: "caption", "aria-hidden": true }, held?.taken ? "Taken" : "Drawn"),
  );
}

export function piles(page) {
  const { board } = page.table;
  const throwing =
    page.selected === null ? board.legal.find((move) => move === "toss") : moveAt(board, page.selected);
  return h(
    "div",
    { class: "piles", "data-id": "piles" },
    heap(page, {
      name: "stock",
      command: "stock",
      move: "stock",
      caption: `Stock · ${board.stock}`,
      label: `Stock, ${plural(board.stock, "card")}`,
      content: board.stock ? picture(board.open_stock?.[0] ?? null) : null,
    }),
    heap(page, {
      name: "pile",
      command: throwing ? "discard" : "take",
      move: throwing ?? "take",
      caption: "Discard pile",
      label: `Discard pile, ${board.top ? cardWords(board.top) : "empty"}`,
      content: board.top && picture(board.top),
    }),
    !board.draws_to_hand && heldCard(board),
  );
}

export function openStock({ open_stock: cards }) {
  if (!cards?.length) return null;
  return h(
    "section",
    { class: "open-stock", "data-id": "open-stock", "aria-label": "The whole stock, next card first" },
    h("span", { class: "caption", "aria-hidden": true }, "The stock, next card at the left"),
    h(
      "div",
      {},
      cards.map((card) => namedPicture(card)),
    ),
  );
}
