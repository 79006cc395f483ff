// The dialogs that open over the game.

import { laidOut, namedPicture } from "./cards.js";
import { button, h, plural } from "./dom.js";
import { PICK_KEYS } from "./keys.js";
import { opponentChoice } from "./lobby.js";
import { bestScore, isUnlocked } from "./memory.js";
import { scoreWords } from "./panel.js";
import { NAME_LENGTH, nameField } from "./room.js";
import { savedDialog } from "./saved.js";

const list = (lines) =>
  h(
    "ul",
    {},
    lines.map((line) => h("li", {}, line)),
  );
export const smallCards = (cards) =>
  h(
    "span",
    { class: "small-cards" },
    cards.map((card) => namedPicture(card)),
  );

function help({ table: { guide, board, study, drill } }) {
  const cards = board.shape.rows * board.shape.columns + board.draws_to_hand;
  const keys = drill ? [["K", drill.answers[0]], ["D", drill.answers[1]], ["N", "Next position"]] : [
    ["S", "Draw from the stock"],
    ["D", "Take the top discard"],
    [`1–${Math.min(cards, 9)}`, "Pick a card; or use the arrows, then Enter or Space"],
    cards > 9 && [`A–${PICK_KEYS[cards - 1]}`, `Pick a card in slots 10 to ${cards}`],
    ["P", board.draws_to_hand ? "Discard the selected card" : "Discard the drawn card"],
    board.draws_to_hand && ["Esc", "Cancel the choice of card"],
    board.may_knock && ["K", "Knock"],
    board.may_end && ["E", "End the round, once the stock is empty"],
    board.may_pass && ["X", "Pass, in place of turning up a card"],
    ["H", "Ask for a hint"],
    ["G", "Follow the hint"],
    study && ["U", "Undo (also Ctrl+Z)"],
    !study && ["R", "Review, once a round is over"],
    ["N", "Go on, such as to the next round"],
  ].filter(Boolean);
  return [
    "How to play",
    list(guide.play),
    h("h3", {}, "Keys"),
    h(
      "table",
      { class: "keys" },
      keys.map(([key, text]) => h("tr", {}, h("th", { scope: "row" }, h("kbd", {}, key)), h("td", {}, text))),
    ),
  ];
}

function scoring({ table: { guide, board } }) {
  return [
    "Scoring",
    list(guide.scoring),
    h("h3", {}, "Examples"),
    guide.examples.map(({ cards, text }) =>
      h("div", laidOut(board.shape, "example"), smallCards(cards), h("p", {}, text)),
    ),
  ];
}

const question = (title, text, label, event, refusal = "Keep playing") => [
  title,
  h("p", {}, text),
  h(
    "div",
    { class: "buttons" },
    button(label, "agree", { value: event, kind: "main" }),
    button(refusal, "close", { "data-id": "keep" }),
  ),
];

const whatIsKept = ({ kind }) =>
  kind === "room"
    ? "This match ends for everyone in the room, and its finished rounds go to their past games."
    : "This match goes to your past games, if it has a move in it.";

function restart(page) {
  const text = page.table.study
    ? "This attempt ends, and a new one begins with both hints."
    : `The same cards are dealt again from the first round. ${whatIsKept(page.table)}`;
  return question("Restart?", text, "Yes, restart", "restart");
}

function newMatch({ table }) {
  return question("New match?", `Fresh cards are dealt. ${whatIsKept(table)}`, "Yes, deal a new match", "new_match");
}

function quit({ table }) {
  const text = table
    ? "The computer takes your seat for good. The finished rounds go to your past games."
    : "You give up your seat. If nobody else has one, the room closes and its link stops working.";
  return question("Leave the room?", `${text} To step out and come back, use Menu.`, "Yes, leave", "quit", "Stay");
}

function replace({ table, subject }) {
  const { name } = table.scorecard.players[subject];
  const text = `The computer takes the seat for good, and ${name} cannot come back to it.`;
  return question(`Play on without ${name}?`, text, "Yes, give it away", "replace", "Keep waiting");
}

function studyRow({ title, budget }, index) {
  const number = index + 1;
  const best = bestScore(number);
  const open = isUnlocked(number);
  const state = best
    ? `Best: ${scoreWords(best)}`
    : open
      ? `Win in ${plural(budget, "turn")}`
      : `Locked: solve study ${index} first`;
  return h(
    "button",
    {
      type: "button",
      class: ["way", best && "solved"],
      "data-id": `study:${number}`,
      "data-do": "study",
      "data-value": number,
      "aria-disabled": !open,
    },
    h("strong", {}, `${number}. ${title}`),
    h("span", {}, state),
  );
}

function studies({ screen }) {
  const finished = bestScore(screen.studies.length) !== null;
  const lengths = [1, 2, 3, 4].map((turns) =>
    button(plural(turns, "turn"), "generate", { value: turns, off: screen.composing }),
  );
  return [
    "Scat studies",
    h(
      "p",
      {},
      "You see both hands and the whole stock. Win the round within the budget of turns, against a computer that never errs.",
    ),
    h("div", { class: "ways" }, screen.studies.map(studyRow)),
    h("h3", {}, "A new study"),
    finished
      ? h("div", { class: "choices" }, lengths)
      : h("p", { class: "quiet" }, "Solve the last one, and you can ask for as many new ones as you like."),
    h("p", { role: "status" }, screen.composing && "Looking for a good position…"),
  ];
}

function seatingFields(page) {
  const { games, players } = page.screen.lobby;
  const chosen =
    games.find(({ game }) => game === page.find("game")?.value) ?? games.find((game) => game.chosen) ?? games[0];
  const count = Math.min(Number(page.find("players")?.value ?? players), chosen.max_players);
  const sizes = Array.from({ length: chosen.max_players - 1 }, (_, index) => index + 2);
  const fields = h(
    "div",
    { class: "fields" },
    h(
      "label",
      {},
      "Game",
      h(
        "select",
        { "data-id": "game" },
        games.map(({ game, title }) => h("option", { value: game, selected: game === chosen.game }, title)),
      ),
    ),
    h(
      "label",
      {},
      "Players",
      h(
        "select",
        { "data-id": "players" },
        sizes.map((size) => h("option", { value: size, selected: size === count }, size)),
      ),
    ),
  );
  return { fields: [fields, h("p", { "data-id": "rules" }, chosen.rules)], count };
}

function device(page) {
  const { fields, count } = seatingFields(page);
  const seat = (index) =>
    h(
      "label",
      {},
      `Seat ${index + 1}`,
      h("input", {
        "data-id": `friend-${index}`,
        maxlength: NAME_LENGTH,
        placeholder: "Computer",
        value: index < 2 ? `Player ${index + 1}` : "",
      }),
    );
  return [
    "Friends on this device",
    h(
      "form",
      { "data-submit": "shareDevice" },
      fields,
      h(
        "div",
        { class: "fields" },
        Array.from({ length: count }, (_, index) => seat(index)),
      ),
      h("p", {}, "The computer plays any seat without a name:"),
      opponentChoice(page),
      h("button", { class: "button main" }, "Start match"),
    ),
  ];
}

function room(page) {
  return [
    "Friends online",
    h(
      "form",
      { "data-submit": "createRoom" },
      h("div", { class: "fields" }, nameField()),
      seatingFields(page).fields,
      h("p", {}, "Bots can fill the seats that stay empty:"),
      opponentChoice(page),
      h("button", { class: "button main" }, "Create room"),
    ),
  ];
}

const DIALOGS = {
  help,
  scoring,
  restart,
  studies,
  device,
  room,
  new_match: newMatch,
  quit,
  replace,
  saved: savedDialog,
};

export function dialog(page) {
  const [title, ...content] = DIALOGS[page.dialog](page);
  return h(
    "div",
    { class: "sheet", "data-id": page.dialog },
    h("header", {}, h("h2", { id: "dialog-title" }, title), button("Close", "close")),
    content,
  );
}
