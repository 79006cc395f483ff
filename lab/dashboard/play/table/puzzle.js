// What the table adds for a position that is put to the player: the drill's answers and score, and the verdict.

import { withCards } from "./cards.js";
import { button, h, plural } from "./dom.js";
import { recall, remember } from "./memory.js";

const FORMAT = 1;
const COUNTS = ["asked", "right", "run", "bestRun", "early", "earlyCost", "missed", "missedCost"];

/** The score at one table. What is damaged in it counts as nothing. */
function scoreAt(key) {
  const stored = recall("drill");
  const score = (stored?.format === FORMAT && stored.tables?.[key]) || {};
  const count = (name) => [name, Number.isFinite(score[name]) && score[name] > 0 ? score[name] : 0];
  return { ...Object.fromEntries(COUNTS.map(count)), last: score.last };
}

/** Counts a verdict once, however often it is shown. A later release's score is left as it is. */
export function noteDrill({ at, table }) {
  const stored = recall("drill");
  if (!table?.drill || !table.verdict || stored?.format > FORMAT) return;
  const { mistake, cost } = table.verdict;
  const score = scoreAt(table.drill.key);
  const last = `${at} ${table.step}`;
  if (score.last === last) return;
  score.asked += 1;
  score.run = mistake ? 0 : score.run + 1;
  score.bestRun = Math.max(score.bestRun, score.run);
  score[mistake ?? "right"] += 1;
  if (mistake) score[`${mistake}Cost`] += cost;
  remember("drill", { format: FORMAT, tables: { ...stored?.tables, [table.drill.key]: { ...score, last } } });
}

/** Takes the longer record at each table from another of the player's browsers. */
export function adoptDrill(other) {
  if (other?.format !== FORMAT || recall("drill")?.format > FORMAT) return;
  for (const [key, score] of Object.entries(other.tables ?? {})) {
    if (score?.asked > scoreAt(key).asked)
      remember("drill", { format: FORMAT, tables: { ...recall("drill")?.tables, [key]: score } });
  }
}

export function drillSummary(key) {
  const { asked, right } = scoreAt(key);
  return asked ? `${right} of ${asked} right.` : "A quick drill.";
}

export function drillScore({ key, mistakes, unit, waiting, rivals }) {
  const score = scoreAt(key);
  const row = (label, value) => h("tr", {}, h("th", { scope: "row" }, label), h("td", {}, value));
  const mistake = ([kind, label]) =>
    row(label, [
      score[kind],
      score[kind] > 0 && h("small", {}, `${score[`${kind}Cost`].toFixed(1)} ${unit}`),
    ]);
  return [
    h(
      "table",
      { class: "standing drill-score" },
      h(
        "tbody",
        {},
        row("Right", `${score.right} of ${score.asked}`),
        row("In a row", `${score.run} (best ${score.bestRun})`),
        Object.entries(mistakes).map(mistake),
      ),
    ),
    waiting > 0 && h("p", { class: "quiet" }, `${plural(waiting, "missed position")} will come back.`),
    h("p", { class: "quiet" }, `You face ${rivals}, and only this round counts.`),
  ];
}

export const drillButtons = ({ answers: [end, playOn] }) => [
  button(end, "knock", { key: "K", kind: "main answer" }),
  button(playOn, "stock", { key: "D", kind: "main answer" }),
];

export const advisorLink = (href, label) =>
  h("a", { href, target: "_blank", rel: "noopener", "aria-label": label }, "Open in the Advisor");

export function verdictBox({ right, headline, lines, link }) {
  return h(
    "section",
    {
      class: ["verdict", right && "right", right === false && "wrong"],
      "data-id": "verdict",
      "aria-label": "Verdict",
    },
    h("h3", {}, withCards(headline)),
    lines.map((line) => h("p", {}, withCards(line))),
    advisorLink(link),
  );
}

/** The drill while it has no position to show. */
export function dealing({ title, subtitle, trouble }) {
  return h(
    "div",
    { class: "game", "data-id": "dealing" },
    h(
      "header",
      { class: "toolbar" },
      h("div", { class: "title" }, h("h2", {}, title), h("p", {}, subtitle)),
      h("div", { class: "tools" }, button("Menu", "send", { value: "menu" })),
    ),
    h(
      "div",
      { class: "felt" },
      h(
        "div",
        { class: "curtain" },
        h("p", { role: "status" }, trouble ?? "Looking for a close call…"),
        trouble && button("Try again", "send", { value: "try_again" }),
      ),
    ),
  );
}
