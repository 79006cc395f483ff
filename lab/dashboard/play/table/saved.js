// The player's saved games: the latest on the first screen, and all of them in a dialog that deletes.

import { button, h, plural, way } from "./dom.js";

const SHELVES = { open: "Carry on", past: "Past games", solved: "Solved studies" };
const SHOWN = { open: 10, past: 5 };

const when = (touched) =>
  new Date(touched * 1000).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });

const savedWay = ({ table, title, subtitle, touched }) =>
  way(title, [subtitle, h("small", {}, when(touched))], "resume", table);

function shelf(saved, name, show) {
  const games = saved.filter((game) => game.shelf === name);
  return games.length > 0 && [h("h3", {}, SHELVES[name]), show(games)];
}

const offerToClaim = (count) =>
  count > 0 &&
  h(
    "div",
    { class: "banner", "data-id": "unclaimed" },
    h(
      "p",
      {},
      `An earlier release saved ${plural(count, "game")} here under another address or browser. `,
      "If friends have played on this server, some may be theirs.",
    ),
    button("Add to my games", "send", { value: "claim" }),
  );

export function savedGames({ saved, unclaimed }) {
  if (saved.length === 0) return offerToClaim(unclaimed);
  return h(
    "section",
    { class: "saved" },
    Object.entries(SHOWN).map(([name, most]) =>
      shelf(saved, name, (games) => h("div", { class: "ways" }, games.slice(0, most).map(savedWay))),
    ),
    button(`All saved games (${saved.length})`, "open", { value: "saved" }),
  );
}

function askToDelete({ table, title, kind }) {
  const question =
    kind === "room"
      ? `Delete this ${title} for good? You give up your seat, and the others keep theirs.`
      : `Delete “${title}” for good?`;
  return h(
    "div",
    { class: "banner problem", role: "alert", "data-id": `deleting:${table}` },
    h("p", {}, question),
    button("Keep it", "askToDelete", { "data-id": "keep" }),
    button("Yes, delete", "delete", { value: table, kind: "main" }),
  );
}

export function savedDialog({ screen, subject }) {
  const { saved, unclaimed, keep_days: days } = screen.lobby;
  const row = (game) => [
    h(
      "div",
      { class: "saved-row", "data-id": game.table },
      savedWay(game),
      button("Delete", "askToDelete", {
        value: game.table,
        "aria-label": `Delete ${game.title} of ${when(game.touched)}`,
      }),
    ),
    game.table === subject && askToDelete(game),
  ];
  const kept = days
    ? `This server deletes a game after ${plural(days, "day")} without a move.`
    : "A game with a move in it is kept until you delete it.";
  return [
    "Saved games",
    h("p", { class: "quiet" }, saved.length > 0 ? kept : "You have no saved games."),
    offerToClaim(unclaimed),
    Object.keys(SHELVES).map((name) => shelf(saved, name, (games) => games.map(row))),
  ];
}
