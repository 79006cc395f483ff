// What the card wins, and its best change. Both keep their height, so no square moves under a finger.

import { button, figure, h } from "./dom.js";

const inHundred = (share) => (100 * share).toFixed(1);

const giveOrTake = ([low, high]) => `± ${inHundred((high - low) / 2)}`;
const share = (value, interval) => [`${inHundred(value)}%`, giveOrTake(interval)];

function gap({ share: own, lab_share: labs, difference_ci: interval }) {
  const apart = inHundred(own) - inHundred(labs);
  const [low, high] = interval;
  const verdict = low > 0 ? "Yours is better" : high < 0 ? "Yours is worse" : "Too close to call";
  return [verdict, `${apart > 0 ? "+" : ""}${figure(apart.toFixed(1))}`, giveOrTake(interval)];
}

/** No figure outlasts the card that it was for. */
export function result({ link, screen }, undo) {
  const found = link.busy ? null : screen.result;
  const labs = screen.result;
  const entry = (label, value = "…", margin = "") =>
    h("div", {}, h("small", {}, label), h("b", {}, value), " ", h("span", {}, margin));
  return h(
    "div",
    { class: "result", "data-id": "result" },
    h(
      "div",
      { class: "figures", "aria-hidden": true },
      entry("Yours wins", ...(found ? share(found.share, found.share_ci) : [])),
      entry("The lab's", ...(labs ? share(labs.lab_share, labs.lab_share_ci) : [])),
      found && !screen.is_labs ? entry(...gap(found)) : entry("The gap", found ? "Same card" : "…"),
    ),
    h("span", { class: "unseen", role: "status" }, found?.sentence),
    undo,
  );
}

function changeWords({ link, screen }) {
  const { change, doing, problem, result: found, waiting } = screen;
  if (link.lost) return "The server is not answering. Your card is kept until it is back.";
  if (!link.busy && problem) return problem;
  if (link.busy || !found) return waiting || link.busy ? `${doing || "Playing the matches"}…` : "";
  if (!change) return waiting ? "Looking for the one change that would gain most…" : "";
  return change.words;
}

export function bestChange(page) {
  const better = !page.link.busy && !page.screen.problem && page.screen.change?.strategy;
  return h(
    "div",
    { "data-id": "change" },
    h(
      "p",
      { class: "quiet" },
      "The share of matches won at your table, both cards on the same deals. Each ± is a 95% interval.",
    ),
    h(
      "div",
      { class: "change" },
      h(
        "b",
        {},
        better ? `One change would win ${inHundred(page.screen.change.match_share)}%` : "The best change",
      ),
      button("Make it", "start", { value: better || "", off: !better, kind: "main", "data-id": "improve" }),
      h("p", { tabindex: 0 }, changeWords(page)),
    ),
  );
}
