"""A result in words and listings, the same for a terminal, a notebook and a report."""

import io
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import combinations, pairwise

from rich import box
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Table
from rich.text import Text

from lab.house_rules import table_in_words
from lab.tournaments.figures import TournamentFigures
from lab.tournaments.intervals import Estimate
from lab.tournaments.setup import seat_name
from lab.tournaments.telling import matches_in_words
from sim.games.registry import game_of

FEW_SETS = 100
MOST_PAIRS = 28
MOST_CYCLES = 3
TELLING_LEGEND = (
    "Matches to tell is the number of ordinary matches after which the better of two players "
    "has won more than the other, 19 times in 20."
)


@dataclass(frozen=True)
class Listing:
    """Rows of text. The first `names` columns hold words, the rest figures."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int

    def to_rich(self) -> Table:
        drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for place, name in enumerate(self.header):
            drawn.add_column(_plain(name), justify="left" if place < self.names else "right", overflow="fold")
        for row in self.rows:
            drawn.add_row(*map(_plain, row))
        return drawn

    def to_html(self) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            sides = ["left"] * self.names + ["right"] * (len(cells) - self.names)
            parts = (
                f'<{tag} style="text-align:{side}">{escape(cell)}</{tag}>'
                for cell, side in zip(cells, sides, strict=True)
            )
            return f"<tr>{''.join(parts)}</tr>"

        body = "".join(line("td", row) for row in self.rows)
        return (
            f"<p><b>{escape(self.title)}</b></p>"
            f"<table><thead>{line('th', self.header)}</thead><tbody>{body}</tbody></table>"
        )


@dataclass(frozen=True)
class Summary:
    """A title, then sentences and listings. Names stay text in every form."""

    title: str
    parts: Sequence[str | Listing]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield _plain(self.title, style="bold")
        for before, part in pairwise(["", *self.parts]):
            if isinstance(before, Listing) or isinstance(part, Listing):
                yield Text()
            if isinstance(part, Listing):
                yield _plain(part.title, style="bold")
                yield part.to_rich()
            else:
                yield _plain(part)

    def to_text(self) -> str:
        text = io.StringIO()
        Console(file=text, width=110, force_jupyter=False, color_system=None).print(self)
        return "\n".join(line.rstrip() for line in text.getvalue().splitlines())

    def to_html(self) -> str:
        return f"<div><p><b>{escape(self.title)}</b></p>{self.body_html()}</div>"

    def body_html(self) -> str:
        return "".join(
            part.to_html() if isinstance(part, Listing) else f"<p>{escape(part)}</p>" for part in self.parts
        )


def figure(estimate: Estimate, *, scale: float = 1, unit: str = "", sign: str = "", digits: int = 1) -> str:
    """An estimate with its interval, to as many places as the interval's width deserves."""
    value, low, high = (scale * part for part in estimate[:3])
    reach = max(high - value, value - low)
    if not math.isfinite(reach):
        return f"{value:{sign}.{digits}f}{unit} ± ?"
    if reach:
        digits = min(7, max(0, 1 - math.floor(math.log10(reach))))
    if math.isclose(high - value, value - low, rel_tol=0.01):
        return f"{value:{sign}z.{digits}f}{unit} ± {reach:.{digits}f}"
    return f"{value:{sign}z.{digits}f}{unit} ({low:z.{digits}f} to {high:z.{digits}f})"


def describe_size(result: TournamentFigures) -> str:
    matches = f"{result.matches:,} matches, " if result.by_matches else ""
    return (
        f"{matches}{result.rounds:,} rounds in {result.seconds:,.{3 if result.seconds < 1 else 1}f} s, "
        f"{result.turns_per_round:.2f} turns a round, seed {result.seed}."
    )


def cautions(result: TournamentFigures) -> list[str]:
    """What a reader should know before trusting the figures."""
    lines = list(result.notices)
    if result.turn_limit_rounds:
        lines.append(f"Rounds scored as they stood at the turn limit: {result.turn_limit_rounds:,}.")
    if result.sets < FEW_SETS:
        lines.append("With so little play, the intervals are only rough.")
    return lines


def why_ranked_so(result: TournamentFigures, name: Callable[[str], str] = str) -> list[str]:
    """An explanation, if a strategy clearly beats one above it in the figure that does not decide places."""
    cost = f"{'loses' if result.cost_unit == 'lives' else 'scores'} fewer {result.cost_unit}"
    for above, below in combinations(result.comparisons.standings, 2):
        higher, lower = name(above.strategy), name(below.strategy)
        if result.by_matches and below.mean.high < above.mean.low:
            return [f"{lower} {cost} a round than {higher}, but places go by matches won."]
        if not result.by_matches and below.win_rate.low > above.win_rate.high:
            return [
                f"{lower} wins more rounds than {higher}, but its bad rounds cost it more. "
                f"Places go by who {cost}, as a match does."
            ]
    return []


def summarise(result: TournamentFigures) -> Summary:
    parts: list[str | Listing] = [describe_size(result)]
    if result.rows_missing:
        parts.append("Partial result: every round was played, but not all their rows are stored.")
    elif result.partial:
        parts.append(f"Partial result: {math.floor(100 * result.fraction)}% of the plan was played.")
    parts += [_standings(result), *why_ranked_so(result), *_verdicts(result), _pairs(result), _seats(result)]
    legend = "Each ± or range is a 95% interval."
    if result.by_matches:
        legend += f" {TELLING_LEGEND}"
    else:
        legend += " A rating is the edge over the average entrant."
    parts += [legend, *cautions(result)]
    return Summary(f"Tournament of {table_in_words(result.rules, result.players)}", parts)


def _plain(text: str, style: str = "") -> Text:
    """A name from a stored file must not be able to command the terminal."""
    return Text("".join(letter if letter.isprintable() else "?" for letter in text), style=style)


def _standings(result: TournamentFigures) -> Listing:
    won = "Matches won" if result.by_matches else "Rounds won"
    cost = (game_of(result.rules).cost_name or result.cost_unit).replace("_", " ").capitalize()
    return Listing(
        "Standings, by matches won" if result.by_matches else f"Standings, by fewest {cost.lower()}",
        ["#", "Strategy", f"{cost} a round", won, "Elo rating" if result.by_matches else "Rating"],
        [
            [
                str(row.rank),
                row.strategy,
                figure(row.mean, digits=3),
                figure(row.win_rate, scale=100, unit="%"),
                figure(row.rating, digits=0) if result.by_matches else figure(row.rating, sign="+", digits=3),
            ]
            for row in result.comparisons.standings
        ],
        names=2,
    )


def _verdicts(result: TournamentFigures) -> list[str]:
    found = result.comparisons
    ties = [
        f"{row.strategy} and {below.strategy}"
        for row, below in pairwise(found.standings)
        if row.tied_with_next
    ]
    lines = [
        f"These are too close to tell apart: {'; '.join(ties)}."
        if ties
        else "Every place is settled: the gaps are too large to be luck."
    ]
    lines += [f"A cycle: {' beats '.join([*cycle, cycle[0]])}." for cycle in found.cycles[:MOST_CYCLES]]
    if len(found.cycles) > MOST_CYCLES:
        lines.append(f"There are {len(found.cycles)} cycles in all.")
    if len(result.labels) > 2 and found.equilibrium:
        mix = ", ".join(
            f"{row.strategy} {row.share:.0%}" + (f" ({row.low:.0%} to {row.high:.0%})" * (row.low < row.high))
            for row in found.equilibrium
            if row.share > 0
        )
        lines.append(f"The mix that no entrant beats (equilibrium): {mix}.")
    return lines


def _pairs(result: TournamentFigures) -> Listing | str:
    found = result.comparisons
    if len(found.pairs) > MOST_PAIRS:
        return f"The edges of all {len(found.pairs)} pairs are in `pairs`, in the JSON or in Python."
    header = ["Ahead", "Behind", f"{result.cost_unit.capitalize()} a round", "Lead in wins", "Settled"]
    header += ["Matches to tell"] * result.by_matches
    rows = []
    for listed in found.pairs:
        edge, real = found.deciding_edge(listed)
        pair = listed.other_way_round() if edge.value < 0 else listed
        lead = figure(pair.win_edge, scale=100, unit="%", sign="+")
        rows.append([pair.a, pair.b, figure(pair.edge, sign="+", digits=3), lead, "yes" if real else "no"])
        if result.by_matches:
            rows[-1].append(matches_in_words(pair.matches_to_tell))
    return Listing("Edges, head to head", header, rows, names=2)


def _seats(result: TournamentFigures) -> Listing:
    game = "match" if result.by_matches else "round"
    return Listing(
        "Seats in the first round" if result.by_matches else "Seats",
        ["Seat", f"Edge, {result.cost_unit} a {game}", "Matches won" if result.by_matches else "Rounds won"],
        [
            [
                seat_name(row.seat, result.players).removeprefix("Seat "),
                figure(row.edge, sign="+", digits=3),
                figure(row.win_rate, scale=100, unit="%"),
            ]
            for row in result.comparisons.seats
        ],
        names=1,
    )
