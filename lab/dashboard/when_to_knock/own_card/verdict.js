// What the card wins, and its best change. Both keep their height, so no square moves under a finger.

import { button, figure, h } from "./dom.js";

const inHundred = (share) => (100 * share).toFixed(1);

function gap({ share, lab_share: labShare, difference_ci: [low, high] }) {
  const apart = inHundred(share) - inHundred(labShare);
  const said = `${apart > 0 ? "+" : ""}${figure(apart.toFixed(1))} ± ${inHundred((high - low) / 2)}`;
  return [low > 0 ? "Yours is better" : high < 0 ? "Yours is worse" : "Too close to call", said];
}

/** No figure outlasts the card that it was for. */
export function result({ link, screen }, undo) {
  const found = link.busy ? null : screen.result;
  const entry = (label, value) => h("div", {}, h("small", {}, label), h("b", {}, value));
  return h(
    "div",
    { class: "result", "data-id": "result" },
    h(
      "div",
      { class: "figures", "aria-hidden": true },
      entry("Yours wins", found ? `${inHundred(found.share)}%` : "…"),
      entry("The lab's", screen.result ? `${inHundred(screen.result.lab_share)}%` : "…"),
      entry(...(found && !screen.is_labs ? gap(found) : ["The gap", found ? "Same card" : "…"])),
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
      "The share of matches won at your table, both cards on the same deals. The ± is a 95% interval.",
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
