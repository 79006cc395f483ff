// The first screen: one click to a match, and the ways to studies, friends and saved games.

import { laidOut, picture } from "./cards.js";
import { button, h, way } from "./dom.js";
import { bestScore } from "./memory.js";
import { drillSummary } from "./puzzle.js";
import { savedGames } from "./saved.js";

function gameTile({ game, shape, title, aim, sample, terms, chosen }) {
  return h(
    "button",
    {
      type: "button",
      ...laidOut(shape, "tile", chosen && "chosen"),
      "data-id": `start:${game}`,
      "data-do": "start",
      "data-value": game,
    },
    h(
      "span",
      { class: "sample", "aria-hidden": true },
      sample.map((card) => h("span", { class: "place" }, picture(card))),
    ),
    h(
      "span",
      { class: "words" },
      h("strong", {}, `Play ${title}`),
      h("span", {}, aim),
      h("small", {}, terms),
    ),
  );
}

/** The three levels as buttons, and every other strategy in a list. */
export function opponentChoice(page) {
  const { opponents } = page.screen;
  const others = opponents.filter(({ level }) => !level);
  const chosen = opponents.find(({ key }) => key === page.opponent);
  return h(
    "div",
    { class: "opponents" },
    h(
      "div",
      { class: "choices", role: "group", "aria-label": "Computer’s level" },
      opponents
        .filter(({ level }) => level)
        .map(({ key, label }) =>
          button(label, "opponent", { value: key, "aria-pressed": key === page.opponent }),
        ),
      h(
        "select",
        {
          "aria-label": "Another strategy",
          "data-change": "opponent",
          "data-id": `others-${chosen.level && chosen.key}`,
          class: !chosen.level && "chosen",
        },
        h("option", { value: "medium", hidden: true }, "Other…"),
        others.map(({ key, label }) => h("option", { value: key, selected: key === page.opponent }, label)),
      ),
    ),
    h("p", {}, chosen.description),
  );
}

export function lobby(page) {
  const { games, drill } = page.screen.lobby;
  const { studies } = page.screen;
  const solved = studies.filter((_, index) => bestScore(index + 1)).length;
  return h(
    "div",
    { class: "lobby", "data-id": "lobby" },
    h(
      "div",
      { class: "felt" },
      h("h2", {}, "Take a seat"),
      h("div", { class: "tiles" }, games.map(gameTile)),
      opponentChoice(page),
    ),
    h(
      "div",
      { class: "ways" },
      way(drill.title, `${drillSummary(drill.key)} ${drill.terms}.`, "send", "drill"),
      way(
        "Scat studies",
        `${solved} of ${studies.length} solved. Puzzles with every card in view.`,
        "open",
        "studies",
      ),
      way("Friends on this device", "Pass it round the table.", "open", "device"),
      way("Friends online", "Create a room and share its link.", "open", "room"),
      way("Load records", "Replay and review a round or a match.", "chooseFile"),
      way("Learn from your games", "How you and your rivals play, to seat them in any tab.", "send", "learn"),
    ),
    h("input", {
      type: "file",
      hidden: true,
      "data-id": "record-file",
      accept: ".json,.jsonl,.txt,application/json",
    }),
    savedGames(page.screen.lobby),
  );
}
