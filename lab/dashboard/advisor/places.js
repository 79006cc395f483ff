// Draws the position: the player's cards, the turn, and what each rival took, threw or shows.

import { cardWords, GONE, namedPicture, picture } from "./cards.js";
import { button, h } from "./dom.js";
import { STOCK, UNSEEN } from "./position.js";

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });

export const placeId = ({ name, index }) => `place:${name}:${index}`;

/** What lies in a place, as a picture and in words. */
export function look(position, row, card) {
  const blank = (sign) => h("span", { class: "card empty", "data-id": "empty" }, sign);
  if (card === STOCK) return [picture(null), "from the stock"];
  if (card && card !== UNSEEN) return [picture(card), cardWords(card)];
  if (card && !row.size) return [blank("?"), "forgotten"];
  return row.size > 1 && position.screen.slots ? [picture(null), "unseen"] : [blank("+"), card && "empty"];
}

function place({ position, chosen }, row, card, index) {
  const at = { name: row.name, index };
  const [face, words] = look(position, row, card);
  return h(
    "button",
    {
      type: "button",
      class: "place playable",
      "data-id": placeId(at),
      "data-do": "choose",
      "data-value": row.name,
      // The open end of a list is past all its cards, also those just typed.
      "data-index": card ? index : row.most,
      "aria-label": [position.placeWords(at), words].filter(Boolean).join(": "),
      "aria-pressed": chosen?.name === row.name && chosen.index === index,
    },
    face,
    row.size > 1 && position.screen.slots && h("span", { class: "position" }, index + 1),
  );
}

const places = (page, row) => page.position.cards(row).map((card, index) => place(page, row, card, index));

const heap = (page, row) =>
  h(
    "div",
    { class: "heap" },
    h("div", { class: row.size > 1 && "hand" }, places(page, row)),
    !row.rival && h("span", { class: "caption", "aria-hidden": true }, row.label),
  );

/** The top discard ends the list of whoever threw it, whether or not it was entered there. */
function impliedThrow(position, row) {
  const ago = position.value("knocked") === 1 ? 2 : 1;
  const [top] = position.cards(position.row("top"));
  const theirs = row.kind.endsWith("threw") && row.rival === position.screen.players - ago;
  if (!theirs || position.value("turn") <= ago || [UNSEEN, position.cards(row).at(-1)].includes(top))
    return null;
  return namedPicture(top, {
    class: "place idle",
    "aria-label": `Latest, the top discard: ${cardWords(top)}`,
  });
}

function lists(page, rows) {
  const list = (row) => {
    const filled = places(page, row);
    const open = place(page, row, null, filled.length);
    return h("div", { class: "list" }, filled, impliedThrow(page.position, row), open);
  };
  return h("div", { class: "lists" }, h("div", {}, rows.map(list)));
}

/** Both lists end on the rival's latest turn, so each column is one turn. */
function trail(page, rows) {
  return h(
    "div",
    { class: "trail" },
    h("div", { class: "verbs caption", "aria-hidden": true }, h("span", {}, "Took"), h("span", {}, "Threw")),
    lists(page, rows),
  );
}

const toggle = (label, command, on, attributes) =>
  button(label, command, { kind: "switch", role: "switch", "aria-checked": on, ...attributes });

function rival(page, number) {
  const { position } = page;
  const { players, rows, knocked } = position.screen;
  const [own, ago] = [rows.filter((row) => row.rival === number), players - number];
  const name = players === 2 ? "Rival" : `Rival ${number}`;
  const seat = players > 2 && ((number === 1 && "after you") || (ago === 1 && "before you"));
  const knock = { value: ago, "aria-label": `${name} knocked` };
  return h(
    "div",
    { class: "rival", role: "group", "aria-label": name },
    h(
      "header",
      {},
      h("span", { class: "plate" }, h("span", { class: "name" }, name), seat && h("small", {}, seat)),
      knocked !== null && toggle("Knocked", "knock", position.value("knocked") === ago, knock),
    ),
    own[0].size ? heap(page, own[0]) : trail(page, own),
  );
}

function remembered(title, content) {
  const plate = [h("span", { class: "name" }, title), h("small", {}, "if you remember")];
  return h(
    "div",
    { class: "rival", role: "group", "aria-label": title },
    h("header", {}, h("span", { class: "plate" }, plate)),
    content,
  );
}

/** There is nothing to tell until the player has had a turn. */
function ownTurns(page) {
  const { position } = page;
  const own = position.screen.rows.filter((row) => row.kind.startsWith("i_"));
  const told = own.some((row) => position.cards(row).length);
  if (!own.length || !(told || position.value("turn") > position.screen.players)) return null;
  return remembered("Your earlier turns", trail(page, own));
}

function turn(position) {
  const { players, last_turn: last } = position.screen;
  const number = position.value("turn");
  const own = Math.ceil(number / players);
  const ending = { one: "st", two: "nd", few: "rd", other: "th" }[ORDINALS.select(own)];
  const step = (sign, value, words, off) => button(sign, "step", { value, off, "aria-label": words });
  const box = { type: "number", min: 1, max: last, value: number, "data-change": "turn" };
  return h(
    "div",
    { class: "turn", role: "group", "aria-label": "Turn" },
    h("span", { "aria-hidden": true }, "Turn"),
    step("−", -1, "One turn earlier", number <= 1),
    h("input", { ...box, "aria-label": "Turn, counting everyone's" }),
    step("+", 1, "One turn later", number >= last),
    position.turnSet
      ? button("Follow the cards", "follow")
      : h("span", { class: "caption" }, "Follows the cards"),
    h("span", { class: "caption own" }, `Everyone's turns count. This is your ${own}${ending}.`),
  );
}

export function felt(page) {
  const { position } = page;
  const { rows, players, tossed, recorded } = position.screen;
  const trails = rows.some((row) => !row.size && row.rival);
  const discards = position.row("discards");
  const guide = recorded ? "From your game, as you saw it." : "Choose a place, then a card from the deck.";
  const order =
    "Oldest first, up to their latest turn. After a card that they took, add Stock for each draw since.";
  return h(
    "div",
    { class: "felt" },
    h("p", { class: "caption" }, guide),
    h(
      "div",
      { class: "own-cards" },
      rows.filter((row) => row.size && !row.rival).map((row) => heap(page, row)),
    ),
    tossed !== null && toggle("You just tossed the top discard", "toss", position.value("tossed")),
    turn(position),
    h(
      "div",
      { class: ["others", trails && "with-lists"] },
      Array.from({ length: players - 1 }, (_, index) => rival(page, index + 1)),
      ownTurns(page),
    ),
    discards && remembered(discards.label, h("div", { class: "trail" }, lists(page, [discards]))),
    trails && h("p", { class: "caption" }, order),
  );
}

export function textBoxes({ position }) {
  const box = (row) =>
    h(
      "label",
      { "data-id": row.name },
      row.label,
      h("input", {
        type: "text",
        value: position.text(row),
        maxlength: row.longest,
        autocomplete: "off",
        autocapitalize: "characters",
        spellcheck: "false",
        "data-change": "type",
        "data-value": row.name,
        "aria-invalid": row.cards === null,
      }),
    );
  const { numbers, columns_leave: columnsLeave } = position.screen;
  const how = `Type cards such as ${numbers ? "12 0 -2" : "AH 10C"}. A question mark is a card unseen or forgotten.`;
  const left = columnsLeave ? ` Type ${GONE} in each slot of a column that has left.` : "";
  const stock = position.row("took1") ? " A dash is a draw from the stock." : "";
  return h(
    "div",
    { class: "typing", "data-id": "typing" },
    h("p", { class: "quiet" }, how + stock + left),
    h("div", { class: "fields" }, position.screen.rows.map(box)),
  );
}
