// What stands under the cards: the prompt, any hint or problem, and the buttons for this moment.

import { withCards } from "./cards.js";
import { button, h } from "./dom.js";
import { drillButtons, verdictBox } from "./puzzle.js";

function moveButtons(page) {
  const { board, hint } = page.table;
  const move = (label, name, key, kind) =>
    button(label, name, {
      key,
      kind: [kind, hint?.move === name && "hinted"].filter(Boolean).join(" "),
      off: !board.legal.includes(name),
    });
  const drawing = [move("Draw stock", "stock", "S", "main"), move("Take discard", "take", "D", "main")];
  if (!board.draws_to_hand) {
    const toss = button("Discard card", "discard", {
      key: "P",
      kind: hint?.move === "toss" ? "main hinted" : "main",
      off: !board.legal.includes("toss"),
    });
    return [drawing, toss, board.may_pass && move("Pass", "pass", "X"), board.may_knock && move("Knock", "knock", "K")];
  }
  if (!board.legal.some((legal) => legal.startsWith("discard"))) {
    return [drawing, move("Knock", "knock", "K"), board.may_end && move("End round", "end", "E")];
  }
  const off = page.selected === null;
  return [
    button("Discard card", "discard", { key: "P", kind: "main", off }),
    button("Cancel choice", "cancel", { off }),
  ];
}

function reviewButtons({ position, length }) {
  const seek = (label, id, to) =>
    button(label, "seek", { value: to, "data-id": id, off: to < 0 || to > length || to === position });
  return [
    seek("Deal", "first", 0),
    seek("Back", "back", position - 1),
    seek("Forward", "forward", position + 1),
    seek("End", "last", length),
  ];
}

function studyButtons({ solved, failed, following, can_undo: canUndo }) {
  if (solved)
    return [button(following ? "Next study" : "More studies", "proceed", { key: "N", kind: "main" })];
  return [
    button("Undo", "undo", { key: "U", off: !canUndo, kind: failed && "main" }),
    failed && button("Try again", "send", { value: "restart", "data-id": "again" }),
  ];
}

function buttons(page) {
  const { board, next, study, review, showdown, record, reviewable, drill, kind, can_restart: canRestart } = page.table;
  const playing = !showdown && !next && !review && !study?.failed;
  const finished = showdown?.match || page.table.scorecard?.players[board.seats.find(({ near }) => near)?.player]?.out;
  const hintLabel = study ? `Hint (${study.hints_left} left)` : "Hint";
  return [
    playing && (drill ? drillButtons(drill) : moveButtons(page)),
    playing && kind === "moment" && button("Show the answer", "send", { value: "give_up" }),
    playing && !drill && kind !== "moment" && button(hintLabel, "hint", { key: "H", off: !board.legal.length }),
    review?.has_previous && button("Previous round", "send", { value: "previous_round" }),
    next && button(next.label, "proceed", { key: "N", kind: "main" }),
    reviewable && button(finished ? "Review the match" : "Review", "review", { key: "R", kind: (finished || review) && "main" }),
    showdown?.match &&
      canRestart &&
      !study &&
      button("New match", "send", { value: "new_match", "data-id": "rematch" }),
    study && studyButtons(study),
    review && reviewButtons(review),
    record && button("Download round", "download"),
  ];
}

function hintBox(hint) {
  return h(
    "div",
    { class: "banner hint", "data-id": "hint" },
    h(
      "p",
      {},
      h("strong", {}, withCards(`${hint.heading} `)),
      withCards(hint.text),
      hint.note && h("small", {}, hint.note),
    ),
    hint.move && button("Follow hint", "follow", { key: "G" }),
  );
}

function problemBox({ text, mends }) {
  return h(
    "div",
    { class: "banner problem", role: "alert", "data-id": "problem" },
    h("p", {}, text),
    mends.map(({ label, event }) => button(label, "send", { value: event })),
  );
}

export function controls(page) {
  const { prompt, hint, problem, setting, verdict } = page.table;
  return h(
    "div",
    { class: "controls", "data-id": "controls" },
    setting && !verdict && h("p", { class: "setting", "data-id": "setting" }, withCards(setting)),
    h("p", { class: "prompt" }, prompt),
    h("div", { class: "buttons", role: "group", "aria-label": "Moves" }, buttons(page)),
    hint && hintBox(hint),
    verdict && verdictBox(verdict),
    problem && problemBox(problem),
  );
}
