// The panel beside the table: lives or the scorecard, a study's terms, and the moves so far.

import { withCards } from "./cards.js";
import { button, figure, h, plural } from "./dom.js";
import { lives } from "./felt.js";
import { bestScore } from "./memory.js";
import { drillScore } from "./puzzle.js";

export const scoreWords = ([turns, hints, undos]) =>
  [plural(turns, "turn"), plural(hints, "hint"), plural(undos, "undo")].join(", ");

const box = (title, ...content) =>
  h("section", { class: "box", "data-id": title }, h("h3", {}, title), content);

function livesBox({ players, lives: full }) {
  const rows = players.map((player) =>
    h("tr", {}, h("th", { scope: "row" }, h("bdi", {}, player.name)), h("td", {}, lives(player, full))),
  );
  return box("Lives", h("table", { class: "standing" }, h("tbody", {}, rows)));
}

function scorecardBox({ players, rounds, current, terms }) {
  const cell = (points, penalised) =>
    h("td", {}, points === undefined || points === null ? "" : figure(points), penalised && "*");
  const row = (round) =>
    h(
      "tr",
      { class: round === current && "current" },
      h("th", { scope: "row" }, round + 1),
      players.map(({ points, penalised }) => cell(points[round], penalised.includes(round))),
    );
  return box(
    "Scorecard",
    h(
      "table",
      { class: ["scorecard", players.length > 3 && "crowded"] },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("th", { scope: "col" }, "Round"),
          players.map(({ name }) => h("th", { scope: "col" }, h("bdi", {}, name))),
        ),
      ),
      h(
        "tbody",
        {},
        Array.from({ length: rounds }, (_, round) => row(round)),
      ),
      h(
        "tfoot",
        {},
        h(
          "tr",
          {},
          h("th", { scope: "row" }, "Total"),
          players.map(({ total }) => cell(total)),
        ),
      ),
    ),
    terms.map((line) => h("p", { class: "quiet" }, line)),
  );
}

function studyBox({ number, lesson, budget, score }) {
  const best = number && bestScore(number);
  return box(
    "Lesson",
    h("p", {}, lesson),
    h(
      "p",
      {},
      `End the round within ${plural(budget, "turn")}. You must lose no life, and the computer must lose one.`,
    ),
    h("p", { class: "quiet" }, `This attempt: ${scoreWords(score)}`),
    best && h("p", { class: "quiet" }, `Best: ${scoreWords(best)}`),
  );
}

function reviewBox({ board, review }) {
  const seats = board.seats.toSorted((a, b) => a.seat - b.seat);
  return box(
    "Review which player?",
    h(
      "div",
      { class: "choices" },
      seats.map(({ seat, name, near }) => button(name, "watch", { value: seat, "aria-pressed": near })),
    ),
  );
}

function absentBox(absent) {
  return box(
    "Still waiting?",
    absent.map(({ player, name }) =>
      button(`Give ${name}’s seat to the computer`, "askToReplace", { value: player }),
    ),
  );
}

export function panel({ table }) {
  const { board, scorecard, study, review, absent, remark, drill } = table;
  return h(
    "aside",
    { class: "panel", "aria-label": "Scores and moves" },
    absent?.length > 0 && absentBox(absent),
    scorecard && (scorecard.lives ? livesBox(scorecard) : scorecardBox(scorecard)),
    study && studyBox(study),
    drill && box("Your score", drillScore(drill)),
    review && reviewBox(table),
    board.log.length > 0 &&
      box(
        "Latest moves",
        h(
          "ul",
          { class: "log", tabindex: 0, "aria-label": "Moves, newest first" },
          board.log.toReversed().map((line) => h("li", {}, withCards(line))),
        ),
      ),
    remark && h("p", { class: "quiet" }, remark),
  );
}
