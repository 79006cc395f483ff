// A room before its match begins: the link to share and who has sat down.

import { button, h } from "./dom.js";
import { recall } from "./memory.js";

export const NAME_LENGTH = 20;

export const nameField = () =>
  h(
    "label",
    {},
    "Your name",
    h("input", {
      "data-id": "own-name",
      value: recall("name"),
      maxlength: NAME_LENGTH,
      required: true,
      autocomplete: "nickname",
    }),
  );

function roomLink(code) {
  const link = new URL(location.pathname, location.origin);
  const tab = new URLSearchParams(location.search).get("tab");
  if (tab) link.searchParams.set("tab", tab);
  link.searchParams.set("room", code);
  return link.href;
}

function invitation(code) {
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return [
    h(
      "div",
      { class: "fields" },
      h(
        "label",
        {},
        "Link to this room",
        h("input", { "data-id": "room-link", readonly: true, value: roomLink(code) }),
      ),
      button("Copy link", "copyLink"),
    ),
    local &&
      h(
        "p",
        { class: "quiet" },
        "This link works only on this computer. For friends elsewhere, start the app with ",
        h("code", {}, "knocklab app --host 0.0.0.0"),
        " and put this computer’s network address in the link.",
      ),
  ];
}

function seatRow({ name, own, host }) {
  return h(
    "li",
    { class: !name && "open" },
    name ? h("bdi", {}, name) : "Empty seat",
    host && h("span", { class: "tag" }, "host"),
    own && h("span", { class: "tag" }, "you"),
  );
}

export function waitingRoom({ screen: { room } }) {
  const full = room.seats.every(({ name }) => name);
  const reclaimable = room.seated ? [] : room.reclaimable;
  const taken = !room.replaced && !reclaimable.length && h("p", {}, "Every seat in this room is taken.");
  const joining = h(
    "form",
    { class: "fields", "data-submit": "join" },
    nameField(),
    h("button", { class: "button main" }, "Take a seat"),
  );
  return h(
    "div",
    { class: "felt waiting", "data-id": "room" },
    h(
      "div",
      { class: "sheet" },
      h("h2", {}, room.title),
      h("p", { class: "quiet" }, room.subtitle),
      h("p", { "data-id": "rules" }, room.rules),
      room.replaced &&
        h(
          "p",
          { class: "banner problem", role: "alert" },
          "The table had waited two minutes for you, so the others gave your seat to the computer. ",
          "Any rounds that were finished are in your past games, under Menu.",
        ),
      h("ol", { class: "seats", "aria-live": "polite" }, room.seats.map(seatRow)),
      room.seated ? invitation(room.code) : full ? taken : joining,
      room.seated && !room.host && h("p", {}, "The host will start the match."),
      h(
        "div",
        { class: "buttons" },
        room.host &&
          button(full ? "Start match" : "Fill empty seats with bots and start", "send", {
            value: "begin",
            kind: "main",
          }),
        reclaimable.map((player) =>
          button(`Carry on as ${room.seats[player].name}`, "reclaim", { value: player, kind: full && "main" }),
        ),
        room.seated && button("Leave room", "open", { value: "quit" }),
        button("Menu", "send", { value: "menu" }),
      ),
    ),
  );
}
