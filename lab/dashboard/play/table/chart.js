// The chance of winning through a match. The lines stretch to fit; text and marks are HTML, and keep their size.

import { spoken } from "./cards.js";
import { h, plural, svg } from "./dom.js";

const MOST_LABELS = 12;

export function chanceChart({ lines, rounds, errors, length }) {
  const across = (place) => (100 * place) / length;
  const down = (chance) => 100 * (1 - chance);
  const points = (line, column) => line.map((point) => `${across(point[0])},${down(point[column])}`);
  const upright = (place, from, to, kind) =>
    svg("line", { class: kind, x1: across(place), x2: across(place), y1: down(from), y2: down(to) });
  const band = (line) => [...points(line, 2), ...points(line, 3).reverse()].join(" ");
  const every = Math.ceil(rounds.length / MOST_LABELS);
  const story = rounds.map(({ round, after }) => `${after} after round ${round}`).join(", ");

  // The list of decisions has the same for the keyboard and the screen reader.
  const mark = ({ place, to, grade, rank, round, move, label }) =>
    h(
      "span",
      {
        class: ["error-mark", grade, rank && "ranked"],
        style: `left: ${across(place)}%; top: ${down(to)}%`,
        title: spoken(label),
        "data-do": "reviewRound",
        "data-value": `${round}:${move}`,
      },
      h("i", {}, rank),
    );
  const roundLabel = ({ round, from, to }, index) =>
    index % every === 0 && h("span", { class: "round", style: `left: ${across((from + to) / 2)}%` }, round);

  return h(
    "div",
    {
      class: "chart",
      "data-id": "chart",
      role: "img",
      "aria-label": `The chance of winning: ${story}. ${plural(errors.length, "error")} marked.`,
    },
    svg(
      "svg",
      { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
      svg("line", { class: "grid", x1: 0, x2: 100, y1: 50, y2: 50 }),
      rounds.slice(1).map(({ from }) => upright(from, 0, 1, "grid")),
      lines.map((line) => [
        svg("polygon", { class: "band", points: band(line) }),
        svg("polyline", { class: "chance", points: points(line, 1).join(" ") }),
      ]),
      errors.map(({ place, from, to, grade }) => upright(place, from, to, ["drop", grade])),
    ),
    [0, 50, 100].map((level) => h("span", { class: "level", style: `top: ${100 - level}%` }, `${level}%`)),
    rounds.map(roundLabel),
    errors.map(mark),
  );
}
