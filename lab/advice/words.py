"""Advice as the text of a table, for the command line and the dashboard alike."""

import math
from collections.abc import Sequence

from lab.advice.estimates import Chance, MoveValue


def counted(count: int) -> str:
    return {0: "no card", 1: "one card"}.get(count, f"{count} cards")


def span_words(low: float, high: float, digits: int, sign: str = "") -> str:
    """An interval. One with some width is rounded outwards rather than shown with none."""
    if low < high and round(low, digits) == round(high, digits):
        low, high = math.floor(low * 10**digits) / 10**digits, math.ceil(high * 10**digits) / 10**digits
    return f"{low:{sign}z.{digits}f} to {high:{sign}z.{digits}f}"


def chance_words(chance: Chance) -> str:
    low, high = chance.ci
    return f"{chance.value:.1%}" + ("" if low == high else f" ({span_words(100 * low, 100 * high, 1)})")


def move_table(moves: Sequence[MoveValue], unit: str) -> tuple[list[str], list[list[str]]]:
    """Headings, and a row for each move."""
    digits = 3 if unit == "lives" else 2
    headings = ["Move", f"Edge ({unit})", "Interval", "Behind the best"]
    rows = []
    for entry in moves:
        interval = "exact" if entry.exact else span_words(*entry.ci, digits, "+")
        reach = max(entry.behind_ci[1] - entry.behind, 10**-digits)
        behind = f"{entry.behind:z.{digits}f} ± {reach:.{digits}f}"
        behind = f"as {entry.same_as}" if entry.same_as else behind
        rows.append(
            [entry.move, f"{entry.value:+z.{digits}f}", interval, "" if entry is moves[0] else behind]
        )
        if entry.match_chance:
            rows[-1].append(chance_words(entry.match_chance))
    return headings + ["Wins the match"] * bool(moves[0].match_chance), rows


def remarks(moves: Sequence[MoveValue]) -> list[str]:
    """How the knock, or each way of going out, would end, and which moves are never better than another."""
    sentences = []
    for entry in moves:
        if entry.showdown and not entry.same_as:
            parts = [f"{name}s {chance_words(chance)}" for name, chance in vars(entry.showdown).items()]
            ending = "A knock" if entry.move == "knock" else f"Going out by {entry.move}"
            sentences.append(f"{ending} {', '.join(parts)}.")
    if worse := [entry.move for entry in moves if entry.dominated_by]:
        sentences.append(
            f"Whatever the hidden cards, another move does at least as well as: {', '.join(worse)}."
        )
    return sentences
