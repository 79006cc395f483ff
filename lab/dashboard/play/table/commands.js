// What each click or key does. The server judges every move; a refusal here only saves the journey.

import { GONE } from "./cards.js";
import { recall, remember } from "./memory.js";
import { sound } from "./sounds.js";

export const ownSeat = (board) => board.seats.find((seat) => seat.own);

/** The move that picking this position leads to, if there is one. */
export function moveAt(board, position) {
  const card = ownSeat(board)?.cards[position]?.card;
  const moves = [`discard ${card}`, `swap ${position + 1}`, `flip ${position + 1}`];
  return moves.find((move) => board.legal.includes(move));
}

function play(page, move) {
  page.post({ type: "move", move });
}

function pick(page, position) {
  const { board, prompt } = page.table;
  const card = ownSeat(board)?.cards[position];
  const move = moveAt(board, position);
  if (card?.card === GONE) return page.say(`Slot ${position + 1} is empty, as its column has left.`);
  if (card) page.cursor = position;
  if (!move) {
    const barred = card?.taken && board.legal.length;
    page.say(barred ? "You cannot discard the card you just took." : prompt);
  } else if (!board.draws_to_hand) {
    play(page, move);
  } else {
    page.selected = page.selected === position ? null : position;
  }
}

function discard(page) {
  const { board, prompt } = page.table;
  if (!board.draws_to_hand) play(page, "toss");
  else if (page.selected !== null) play(page, moveAt(board, page.selected));
  else page.say(prompt);
}

function arrow(page, direction) {
  const { board, review } = page.table;
  if (review)
    return page.post({
      type: "seek",
      position: review.position + (["left", "up"].includes(direction) ? -1 : 1),
    });
  const held = ownSeat(board)?.cards.flatMap(({ card }, position) => (card === GONE ? [] : [position])) ?? [];
  if (!held.length) return;
  const row = board.draws_to_hand ? 1 : held.length / board.shape.rows;
  const step = { left: -1, right: 1, up: -row, down: row }[direction];
  const at = held.indexOf(page.cursor);
  page.cursor = at < 0 ? held.at(step > 0 ? 0 : -1) : held.at((at + step) % held.length);
  page.focusOn(`pick:${page.cursor}`);
}

function proceed(page) {
  const { next, study } = page.table;
  if (next) page.post({ type: next.event });
  else if (study?.solved && study.following) page.post({ type: "study", study: study.following });
  else if (study?.solved) page.open("studies");
}

function confirm(page) {
  if (page.table.next || page.table.showdown) proceed(page);
  else if (page.cursor !== null) pick(page, page.cursor);
}

function follow(page) {
  const move = page.table.hint?.move;
  if (move) play(page, move);
  else page.say("There is no hint to follow. Ask for one first.");
}

/** The review comes back to the decision that the moment was opened from, if any. */
function openMoment(page, moment, decision) {
  page.leftFrom = decision && `decision-${decision}`;
  page.post({ type: "moment", moment: Number(moment) });
}

function save(name, parts, type) {
  const address = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement("a"), { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 10000);
}

function download(page) {
  const records = page.table ? [page.table.record] : page.screen.match_review.records;
  const lines = records.map((record) => `${JSON.stringify(record)}\n`);
  save(page.table ? `${page.table.board.game}-round.json` : "match.jsonl", lines, "application/json");
}

async function copyLink(page) {
  const field = page.find("room-link");
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    page.say("Link copied.");
  } catch {
    // Browsers offer the clipboard only over HTTPS or on the same computer.
    page.say("The link is selected: copy it from here.");
  }
  page.draw();
}

function enteredName(page) {
  const name = page.find("own-name").value;
  remember("name", name);
  return name;
}

const seating = (page) => ({
  game: page.find("game").value,
  players: Number(page.find("players").value),
  opponent: page.opponent,
});

/** Commands that need the player's turn. Typed ahead, they wait for it. */
export const TURN_COMMANDS = {
  stock: (page) => play(page, "stock"),
  take: (page) => play(page, "take"),
  knock: (page) => play(page, "knock"),
  end: (page) => play(page, "end"),
  pass: (page) => play(page, "pass"),
  hint: (page) => page.post({ type: "hint" }),
  cancel: (page) => (page.selected = null),
  pick: (page, position) => pick(page, Number(position)),
  discard,
  follow,
  arrow,
  confirm,
  proceed,
};

/** Commands that need no answer from the server, and so work while it is away. */
export const PAGE_COMMANDS = {
  open: (page, dialog) => page.open(dialog),
  close: (page) => page.open(null),
  askToReplace: (page, player) => page.open("replace", Number(player)),
  askToDelete(page, table) {
    page.focusOn(table ? "keep" : `askToDelete:${page.subject}`);
    page.open("saved", table);
  },
  sound() {
    remember("sound", !recall("sound"));
    sound("card");
  },
  opponent: (page, name) => remember("opponent", name),
  chooseFile: (page) => page.find("record-file").click(),
  reconnect: (page) => page.link.transmit(),
  download,
  saveLearned(page, player) {
    const { name, file } = page.screen.learned.players[player];
    save(`${name}.toml`, [file], "application/toml");
  },
  copyLink,
};

export const OTHER_COMMANDS = {
  send(page, type) {
    page.open(null);
    page.post({ type });
  },
  agree(page, type) {
    page.post({ type, confirmed: true, player: page.subject });
    page.open(null);
  },
  undo: (page) => page.post({ type: "undo" }),
  start: (page, game) => page.post({ type: "start", game, opponent: page.opponent }),
  resume: (page, table) => page.post({ type: "resume", table }),
  delete(page, table) {
    page.focusOn("close:");
    page.post({ type: "delete", table });
  },
  reclaim: (page, player) => page.post({ type: "join", player: Number(player) }),
  study: (page, number) => page.post({ type: "study", study: Number(number) }),
  generate: (page, turns) => page.post({ type: "generate", turns: Number(turns) }),
  load: (page, text) => page.post({ type: "load", text }),
  seek: (page, position) => page.post({ type: "seek", position: Number(position) }),
  watch: (page, seat) => page.post({ type: "watch", seat: Number(seat) }),
  join: (page) => page.post({ type: "join", name: enteredName(page) }),
  createRoom: (page) => page.post({ type: "create_room", ...seating(page), name: enteredName(page) }),
  shareDevice(page) {
    const names = [...page.root.querySelectorAll("[data-id^=friend]")].map((field) => field.value);
    page.post({ type: "share_device", ...seating(page), names });
  },
  review: (page, player) => page.post({ type: "review", player: Number(player ?? 0) }),
  moment: (page, moment) => openMoment(page, moment, null),
  momentOfRow: (page, value) => openMoment(page, ...value.split(" ")),
  seatLearned: (page, player) => page.post({ type: "seat_learned", player: Number(player) }),
  reviewRound(page, place) {
    page.subject = place;
    page.post({ type: "review_round", round: parseInt(place) });
  },
  memoryAid(page) {
    remember("memoryAid", !recall("memoryAid"));
    page.post({ type: "look" });
  },
};
