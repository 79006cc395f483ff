// Shows, sounds and tells what changed between two states of the table.

import { cardWords, GONE, picture } from "./cards.js";
import { ownSeat } from "./commands.js";
import { h } from "./dom.js";
import { sound } from "./sounds.js";

const FLIGHT = { duration: 260, easing: "cubic-bezier(.2, .7, .3, 1)", fill: "backwards" };

const LEAVING = { duration: 1100, easing: "ease-in-out" };

/** The journeys of cards in a move, as [from, to] places. */
function journeys({ action, seat, position }, board) {
  const slot = `${seat}:${position}`;
  const source = action === "stock" ? "stock" : "pile";
  if (action === "stock" || action === "take") return [[source, board.draws_to_hand ? `${seat}:${board.shape.columns}` : "held"]];
  if (action === "discard") return [[position === null ? seat : slot, "pile"]];
  if (action === "swap")
    return [
      ["held", slot],
      [slot, "pile"],
    ];
  return action === "toss" ? [["held", "pile"]] : [];
}

function measure(root) {
  const places = [...root.querySelectorAll("[data-place]")];
  return new Map(places.map((place) => [place.dataset.place, place.getBoundingClientRect()]));
}

function fly(root, from, to, before) {
  const card = root.querySelector(`[data-place="${to}"] .card:not(.empty)`);
  const start = before.get(String(from));
  if (!card || !start) return;
  const end = card.getBoundingClientRect();
  const x = start.x + start.width / 2 - end.x - end.width / 2;
  const y = start.y + start.height / 2 - end.y - end.height / 2;
  card.animate(
    [
      { translate: `${x}px ${y}px`, zIndex: 5 },
      { translate: "0 0", zIndex: 5 },
    ],
    FLIGHT,
  );
}

/** A column that has left shows once more where it lay, and then goes to the pile. */
function leave(root, { seat, cleared }) {
  const boxOf = (place) => root.querySelector(`[data-place="${place}"]`)?.getBoundingClientRect();
  const frame = root.getBoundingClientRect();
  for (const { position, card } of cleared) {
    const start = boxOf(`${seat}:${position}`);
    if (!start) return;
    const end = boxOf("pile") ?? start;
    const size = `--card: ${start.width}px; height: ${start.height}px`;
    const style = `${size}; left: ${start.x - frame.x}px; top: ${start.y - frame.y}px`;
    const ghost = root.appendChild(h("span", { class: "place leaving", style, "aria-hidden": true }, picture(card)));
    const translate = `${end.x - start.x}px ${end.y - start.y}px`;
    const steps = [
      { translate: "0 0", opacity: 1, offset: 0.55 },
      { translate, opacity: 1, offset: 0.9 },
      { translate, opacity: 0 },
    ];
    ghost.animate(steps, LEAVING).onfinish = () => ghost.remove();
  }
}

function deal(root) {
  root.querySelectorAll(".hand .card").forEach((card, index, cards) => {
    card.animate(
      [
        { opacity: 0.2, scale: 0.8 },
        { opacity: 1, scale: 1 },
      ],
      { ...FLIGHT, delay: (250 * index) / cards.length },
    );
  });
}

function ownCards({ board, next }) {
  const seat = ownSeat(board);
  if (!seat) return "";
  if (board.draws_to_hand)
    return `Your cards: ${seat.cards.map(({ card }) => cardWords(card)).join(", ")}. Best total ${seat.score}.`;
  if (board.held) return `You hold the ${cardWords(board.held.card)}.`;
  const shown = seat.cards.flatMap(({ card }, index) => (card && card !== GONE ? [`${index + 1}, ${cardWords(card)}`] : []));
  return shown.length && (next || board.legal.length) ? `Your cards: ${shown.join("; ")}.` : "";
}

function tell(page, was, moves) {
  const now = page.table;
  const { board, showdown, hint, verdict } = now;
  const lines = moves.map(({ text }) => text);
  if (showdown && !was?.showdown) {
    lines.push(
      showdown.match,
      showdown.headline,
      showdown.reason,
      ...showdown.rows.map((row) => `${row.name}, ${row.score}: ${row.why}`),
      showdown.match_news,
    );
  }
  if (now.setting && !was) lines.push(now.setting, now.rivals_told);
  if (verdict && !was?.verdict) lines.push(verdict.headline, ...verdict.lines);
  else if (verdict) lines.push(...verdict.lines.filter((line) => !was.verdict.lines.includes(line)));
  if (was?.prompt !== now.prompt || (was?.step !== now.step && board.legal.length)) {
    if (!showdown && (board.legal.length || now.next)) lines.push(ownCards(now));
    if (board.legal.includes("take")) lines.push(`Top discard: ${cardWords(board.top)}.`);
    lines.push(now.prompt);
  }
  if (now.curtain && now.curtain !== was?.curtain) lines.push(`Pass the device to ${now.curtain}.`);
  if (hint && hint.text !== was?.hint?.text) lines.push(hint.heading, hint.text);
  const text = lines.filter(Boolean).join(" ");
  if (text) page.announce(text);
}

function soundFor(was, now, moves) {
  if (now.showdown) return was.showdown ? null : now.showdown.mood;
  if (now.verdict && !was.verdict) return { true: "win", false: "lose", null: "even" }[now.verdict.right];
  if (moves.some(({ action }) => action === "knock")) return "knock";
  if (now.kind === "room" && now.board.legal.length && !was.board.legal.length) return "turn";
  return was.step === now.step ? null : "card";
}

/** On a small screen the page's heading gives way to the table, and news below the fold is brought up. */
function bringIntoView(page, was) {
  const controls = page.find("controls");
  const news = ["hint", "problem"].some(
    (part) => page.table[part] && page.table[part].text !== was?.[part]?.text,
  ) || (page.table.verdict && !was?.verdict);
  if (was?.verdict && !page.table.verdict) page.find("layout").firstChild.scrollIntoView({ block: "nearest" });
  const cutOff = controls.getBoundingClientRect().bottom > innerHeight || page.root.getBoundingClientRect().top < 0;
  if (!was && cutOff) page.root.scrollIntoView();
  else if (news) controls.scrollIntoView({ block: "nearest" });
}

/** Draws the new state at once, then lets the moved cards catch up from where they were. */
export function showChange(page, was, draw) {
  const now = page.table;
  const sameRound = was && now && was.deal === now.deal;
  const moves = sameRound ? now.board.recent.filter(({ number }) => number > was.board.moves) : [];
  const moving = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const before = moving && moves.length ? measure(page.root) : null;
  draw();
  if (!now || page.closed) return;
  bringIntoView(page, was);
  if (moving && !sameRound) deal(page.root);
  if (before) {
    for (const move of moves.slice(-2)) {
      for (const [from, to] of journeys(move, now.board)) fly(page.root, from, to, before);
    }
    for (const move of moves) leave(page.root, move);
  }
  tell(page, sameRound ? was : null, moves);
  const name = was && soundFor(was, now, moves);
  if (name) sound(name);
}
