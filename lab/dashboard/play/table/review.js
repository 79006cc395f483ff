// The match review: the chart, play against cards, the costliest moments, and every decision.

import { laidOut, namedPicture, spoken, withCards } from "./cards.js";
import { chanceChart } from "./chart.js";
import { smallCards } from "./dialogs.js";
import { button, h } from "./dom.js";
import { advisorLink } from "./puzzle.js";

const capital = (word) => word[0].toUpperCase() + word.slice(1);
const gradeTag = (grade, count) => h("span", { class: ["tag grade", grade] }, capital(grade), count);
const part = (id, title, ...content) =>
  h("section", { class: "part", "data-id": id }, h("h3", {}, title), content);

function toolbar({ subtitle, players, player, records }) {
  const whose = players[player] === "You" ? "" : `: ${players[player]}`;
  return h(
    "header",
    { class: "toolbar", "data-id": "toolbar" },
    h(
      "div",
      { class: "title" },
      h("h2", { tabindex: -1, "data-id": "review-title" }, `Match review${whose}`),
      h("p", {}, subtitle),
    ),
    h(
      "div",
      { class: "tools" },
      button("Back to the table", "send", { value: "close_review" }),
      button("Menu", "send", { value: "menu" }),
      records.length > 0 && button("Download match", "download"),
    ),
  );
}

function playerChoice({ players, player }) {
  return h(
    "div",
    { class: "choices", role: "group", "aria-label": "Whose play", "data-id": "players" },
    players.map((name, index) => button(name, "review", { value: index, "aria-pressed": index === player })),
  );
}

function progress({ done, left, failure }) {
  if (failure) {
    return h(
      "div",
      { class: "banner problem", role: "alert", "data-id": "problem" },
      h("p", {}, failure),
      button("Try again", "send", { value: "try_again" }),
    );
  }
  return h(
    "label",
    { "data-id": "progress" },
    `Valuing the positions: ${done} of ${done + left}`,
    h("progress", { value: done, max: done + left }),
  );
}

function playAndCards({ steps, text, note }) {
  const step = ({ label, value, margin }) =>
    h("div", {}, h("dt", {}, label), h("dd", {}, h("strong", {}, value), h("small", {}, margin)));
  return part(
    "result",
    "Play or cards?",
    h("p", {}, text),
    h("dl", { class: "steps" }, steps.map(step)),
    h("p", { class: "quiet" }, note),
  );
}

function lossesByKind({ kinds, kinds_note: note }) {
  const largest = Math.max(...kinds.slice(0, -1).map(({ cost }) => cost));
  const row = ({ kind, count, cost, words }, index) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        kind,
        cost > 0 && index < kinds.length - 1 && h("i", { style: `width: ${(100 * cost) / largest}%` }),
      ),
      h("td", {}, count),
      h("td", {}, words),
    );
  const headings = ["Kind", "Moves", "Wins given up"].map((text) => h("th", { scope: "col" }, text));
  return part(
    "kinds",
    "Losses by kind",
    h("table", { class: "kinds" }, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, kinds.map(row))),
    h("p", { class: "quiet" }, note),
  );
}

function momentCard(row) {
  const { moment, shape, round, turn, cards, offered, source, seen, played, grade, cost, verdict } = row;
  const heap = h("span", { class: "heap" }, namedPicture(offered), h("span", { class: "caption" }, source));
  return h(
    "li",
    { class: "moment-card", "data-id": `moment-${moment}` },
    h("h4", {}, `${moment}. Round ${round}, turn ${turn} `, gradeTag(grade)),
    h("div", laidOut(shape, "glimpse"), smallCards(cards), heap),
    h("p", {}, withCards(`${seen} You chose to ${played}, which gave up ${cost}.`)),
    verdict && h("p", {}, h("strong", {}, withCards(verdict))),
    button(verdict ? "See the table" : "Choose again", "moment", { value: moment, kind: !verdict && "main" }),
  );
}

function moments(list) {
  return part(
    "moments",
    "The costliest moments",
    list.length
      ? h("ol", { class: "moments" }, list.map(momentCard))
      : h("p", {}, "No decision was clearly an error."),
  );
}

function decisionRow({ shape, round, move, turn, cards, seen, played, grade, cost, verdict, moment, link }) {
  const title = `Turn ${turn}: ${played}`;
  return h(
    "li",
    { ...laidOut(shape, grade), tabindex: -1, "data-id": `decision-${round}:${move}` },
    smallCards(cards),
    h(
      "div",
      {},
      h("p", {}, h("strong", {}, withCards(`${title}. `)), gradeTag(grade), cost && ` Gave up ${cost}.`),
      h("p", { class: "quiet" }, withCards(seen)),
      verdict
        ? h("p", {}, withCards(verdict))
        : button("Choose again", "momentOfRow", { value: `${moment} ${round}:${move}`, "data-id": "again" }),
      advisorLink(link, `Open in the Advisor. ${spoken(title)}`),
    ),
  );
}

function decisions({ chart, round: shown, decisions: rows, decided, grades }) {
  const roundButton = ({ round }) => {
    const errors = chart.errors.filter((error) => error.round === round).length;
    return button([round, errors > 0 && h("small", {}, errors)], "reviewRound", {
      value: round,
      "aria-pressed": round === shown,
      "aria-label": `Round ${round}, errors: ${errors}`,
    });
  };
  return part(
    "decisions",
    "Every decision",
    h(
      "p",
      { class: "grades" },
      `${decided}:`,
      grades.map(([grade, count]) => gradeTag(grade, ` ${count}`)),
    ),
    h(
      "div",
      { class: "choices rounds", role: "group", "aria-label": "Round" },
      h("span", { "aria-hidden": true }, "Round"),
      chart.rounds.map(roundButton),
    ),
    rows.length
      ? h("ol", { class: "decisions" }, rows.map(decisionRow))
      : h("p", {}, "There was no decision to make in this round."),
  );
}

export function reviewScreen({ screen: { match_review: review } }) {
  const legend = ["slip", "mistake", "blunder"].map((grade) =>
    h("span", {}, h("span", { class: ["error-mark", grade] }, h("i")), capital(grade)),
  );
  return h(
    "div",
    { class: "match-review", "data-id": "match-review" },
    toolbar(review),
    review.players.length > 1 && playerChoice(review),
    review.left > 0 && progress(review),
    review.chart.length > 0 &&
      part(
        "chances",
        "The chance of winning, round by round",
        chanceChart(review.chart),
        h("p", { class: "legend quiet" }, legend, h("span", {}, "The band is the 95% interval.")),
      ),
    review.left === 0 && [
      moments(review.moments),
      h("div", { class: "pair" }, playAndCards(review.result), lossesByKind(review)),
      decisions(review),
      part(
        "limits",
        "How moves are graded",
        review.notes.map((note) => h("p", { class: "quiet" }, note)),
      ),
    ],
  );
}

/** Moves the focus to what has just opened, and says when the review is whole. */
export function tellReview(page, before) {
  const [was, now] = [before?.match_review, page.screen.match_review];
  if (!now) return;
  const moment = before?.table?.kind === "moment" && page.find(`moment:${-before.table.deal}`);
  if (!was) ((moment && page.find(page.leftFrom)) || moment || page.find("review-title"))?.focus();
  page.find(`decision-${page.subject}`)?.focus();
  page.subject = null;
  if (now.result && !moment && (!was?.result || was.player !== now.player)) {
    const steps = now.result.steps.map(({ label, value }) => `${label}: ${value}.`);
    page.announce(["The review is ready.", now.result.text, ...steps].join(" "));
  }
}
