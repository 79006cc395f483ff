// The screen of a game in progress: tool bar, table and side panel.

import { laidOut, withCards } from "./cards.js";
import { controls } from "./controls.js";
import { button, figure, h, plural } from "./dom.js";
import { openStock, piles, seatView } from "./felt.js";
import { recall } from "./memory.js";
import { panel } from "./panel.js";

const toggle = (label, name) =>
  button(label, name, { role: "switch", "aria-checked": recall(name), kind: "switch" });

function toolbar({ table }) {
  const { kind, board, study, showdown, can_restart: canRestart } = table;
  const isMatch = ["solo", "device", "room"].includes(kind);
  return h(
    "header",
    { class: "toolbar", "data-id": "toolbar" },
    h("div", { class: "title" }, h("h2", {}, table.title), h("p", {}, table.subtitle)),
    h(
      "div",
      { class: "tools" },
      button("Menu", "send", { value: "menu" }),
      kind === "moment" && button("Back to the review", "send", { value: "overview" }),
      study && button("Studies", "open", { value: "studies" }),
      isMatch && canRestart && button("New match", showdown?.match ? "send" : "open", { value: "new_match" }),
      canRestart && button("Restart", "open", { value: "restart" }),
      kind === "room" && button("Leave room", "open", { value: "quit" }),
      button("Scoring", "open", { value: "scoring" }),
      button("Help", "open", { value: "help" }),
      isMatch && board.from_memory && toggle("Memory aid", "memoryAid"),
      toggle("Sound", "sound"),
    ),
  );
}

function showdownView({ headline, reason, rows, match, mood, match_news: news }) {
  return h(
    "section",
    { class: ["showdown", mood], "data-id": "showdown", "aria-label": "Showdown" },
    match && h("h3", { class: "match" }, match),
    h("h3", {}, headline),
    h("p", {}, reason),
    h(
      "table",
      {},
      h(
        "tbody",
        {},
        rows.map(({ name, score, why, lost }) =>
          h(
            "tr",
            { class: lost && "lost" },
            h("th", { scope: "row" }, h("bdi", {}, name)),
            h("td", { class: "score" }, figure(score)),
            h("td", {}, why),
          ),
        ),
      ),
    ),
    news && h("p", { class: "news" }, news),
  );
}

function curtain(name) {
  return h(
    "div",
    { class: "curtain", "data-id": "curtain" },
    h("h3", {}, "Pass the device to ", h("bdi", {}, name)),
    h("p", {}, "Everyone else, look away."),
  );
}

function turnsLeft({ turns_left: left, budget }) {
  return h("p", { class: "tag budget" }, `${left} of ${plural(budget, "turn")} left`);
}

function cloth(page) {
  const { board, showdown, study } = page.table;
  if (page.table.curtain) return [curtain(page.table.curtain), controls(page)];
  const across = board.seats.filter((seat) => !seat.near);
  const near = board.seats.find((seat) => seat.near);
  return [
    study && !showdown && turnsLeft(study),
    h(
      "div",
      {
        class: ["rivals", across.length > 1 && "several", across.length > 3 && "crowd"],
        "data-id": "rivals",
      },
      across.map((seat) => seatView(page, seat)),
    ),
    !showdown &&
      across.length > 3 &&
      h("p", { class: "last latest", "data-id": "latest" }, withCards(board.log.at(-1) ?? "")),
    !showdown && openStock(board),
    h(
      "div",
      { class: "middle", "data-id": "middle" },
      showdown ? showdownView(showdown) : piles(page),
      near && seatView(page, near),
    ),
    controls(page),
  ];
}

function changedSettings(changes, drill) {
  return h(
    "div",
    { class: "banner", "data-id": "settings" },
    h("p", {}, `The settings have changed: ${changes}. This game keeps the rules it began with.`),
    drill ? button("Drill with them", "send", { value: "drill" }) : button("Start a match with them", "start"),
  );
}

export function gameScreen(page) {
  const { table, screen } = page;
  return h(
    "div",
    { ...laidOut(table.board.shape, "game", table.kind), "data-id": "table", "data-step": table.step },
    toolbar(page),
    screen.own_rules && h("p", { class: "quiet own-rules", "data-id": "rules" }, `At this table: ${screen.own_rules}`),
    screen.changed_settings && changedSettings(screen.changed_settings, table.drill),
    h("div", { class: "layout", "data-id": "layout" }, h("div", { class: "felt" }, cloth(page)), panel(page)),
  );
}
