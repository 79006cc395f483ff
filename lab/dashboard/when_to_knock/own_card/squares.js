// The knock table as a map to click. A place is a turn and a score, such as "3 27".

import { button, figure, h } from "./dom.js";

export const EVERY_COLUMN = -1;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const numbers = (place) => place.split(" ").map(Number);

export const numberWords = (number) => figure(number).replace(/^0\.5|\.5/, "½");

/** The numbers of the columns that a click changes. */
const chosenColumns = ({ columnNumber, sheet }) =>
  columnNumber === EVERY_COLUMN ? [...sheet.columns.keys()] : [columnNumber];

function isAt(column, place) {
  const [turn, score] = numbers(place);
  return (square) => square[0] === column && square[1] === turn && square[2] === score;
}

function knockedAtFirst({ sheet }, column, place) {
  const [turn, score] = numbers(place);
  return sheet.columns[column].knocks[turn - 1][sheet.scores.indexOf(score)] === "1";
}

/** True or false, or "mixed" if the chosen columns differ. */
function knocking(page, place) {
  const [first, ...rest] = chosenColumns(page).map(
    (column) => page.draft.squares.find(isAt(column, place))?.[3] ?? knockedAtFirst(page, column, place),
  );
  return rest.includes(!first) ? "mixed" : first;
}

export const isKnocking = (page, place) => knocking(page, place) === true;

export function paint(page, places, knocks) {
  const { draft } = page;
  for (const column of chosenColumns(page)) {
    for (const place of places) {
      draft.squares = draft.squares.filter((square) => !isAt(column, place)(square));
      if (knocks !== knockedAtFirst(page, column, place))
        draft.squares.push([column, ...numbers(place), knocks]);
    }
  }
}

/** From the top row down. */
function shownScores(page) {
  const ends = chosenColumns(page).flatMap((column) => page.sheet.columns[column].shown);
  const isShown = (score) => page.everyScore || (score >= Math.min(...ends) && score <= Math.max(...ends));
  return page.sheet.scores.filter(isShown).reverse();
}

export function neighbour(page, place, key) {
  if (!ARROWS[key]) return null;
  const [turn, score] = numbers(place);
  const scores = shownScores(page);
  const [nextTurn, nextScore] = [turn + ARROWS[key][0], scores[scores.indexOf(score) + ARROWS[key][1]]];
  return page.sheet.turns.includes(nextTurn) && nextScore !== undefined ? `${nextTurn} ${nextScore}` : place;
}

function square(page, turn, score, isCursor) {
  const place = `${turn} ${score}`;
  const [verdict, gain] = page.column.verdicts[place] ?? [];
  const name = `Turn ${turn}, ${page.sheet.measure} ${numberWords(score)}`;
  return h("button", {
    type: "button",
    class: ["square", verdict?.replace(" ", "-")],
    "data-id": `square:${place}`,
    "data-do": "square",
    "data-value": place,
    "aria-label": name,
    "aria-pressed": knocking(page, place),
    title: verdict && `${name}: ${gain > 0 ? "+" : ""}${figure(gain)} matches in 100`,
    tabindex: isCursor ? 0 : -1,
  });
}

function grid(page) {
  const { turns } = page.sheet;
  const scores = shownScores(page);
  const [cursorTurn, cursorScore] = numbers(page.cursor ?? "");
  const isShown = turns.includes(cursorTurn) && scores.includes(cursorScore);
  const cursor = isShown ? page.cursor : `${turns[0]} ${scores[0]}`;
  const row = (score) => [
    h(
      "button",
      {
        type: "button",
        class: "score",
        "data-id": `row:${score}`,
        "data-do": "row",
        "data-value": score,
        "aria-label": `Every turn, ${page.sheet.measure} ${numberWords(score)}`,
        tabindex: -1,
      },
      numberWords(score),
    ),
    turns.map((turn) => square(page, turn, score, `${turn} ${score}` === cursor)),
  ];
  return h(
    "div",
    { class: "squares", style: `--turns: ${turns.length}`, role: "group", "aria-label": "The map" },
    h("small", {}, "Turn"),
    turns.map((turn) => h("small", {}, turn === turns.at(-1) ? `${turn}+` : turn)),
    scores.map(row),
  );
}

export function squares(page) {
  const { columns, clue, verb, measure, note } = page.sheet;
  const key = (kind, words) => h("span", {}, h("i", { class: ["square", kind] }), words);
  const choice = (title, number) =>
    button(title, "column", { value: number, "aria-pressed": number === page.columnNumber });
  const choices = [
    choice("In every case", EVERY_COLUMN),
    columns.map(({ title }, number) => choice(title, number)),
  ];
  const which = columns.length > 1 ? `, for “${page.column.title}”` : "";
  return h(
    "section",
    { "data-id": "map" },
    h("h3", {}, `Click the squares in which you ${verb}, or a ${measure} for its whole row`),
    columns.length > 1 && h("div", { class: "starts", "data-id": "columns" }, clue, choices),
    grid(page),
    h(
      "div",
      { class: "key", "data-id": "key" },
      key("own", `You ${verb}`),
      key("knock", `Better to ${verb}`),
      key("either", "Either"),
      key("play-on", "Better to play on"),
      key(null, "Seldom reached"),
      button(`Every ${measure}`, "everyScore", { "aria-expanded": page.everyScore, kind: "small" }),
    ),
    h("p", { class: "quiet" }, `The colours are the map of the lab's card${which}. `, note),
  );
}
