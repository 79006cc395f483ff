"""The words of a comparison: for its tables, its figures and their differences."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from lab.house_rules import clauses, house_clauses
from lab.questions.batches import Table
from lab.tournaments.intervals import Estimate
from lab.tournaments.setup import distinct_labels
from sim.core.amounts import listed
from sim.games.registry import game_of


class Measure(NamedTuple):
    """`change` has a place for one of `ways`, down or up, and `amounts` for the two figures."""

    title: str
    change: str
    ways: tuple[str, str]
    amounts: str
    is_share: bool = False
    digits: int = 1


_LONGER, _MORE = ("shorter", "longer"), ("less", "more")
MEASURES = {
    "rounds_per_match": Measure("Rounds in a match", "matches are {way}", _LONGER, "{} rounds instead of {}"),
    "turns_per_round": Measure("Turns in a round", "rounds are {way}", _LONGER, "{} turns instead of {}"),
    "failed_knocks": Measure("{ending} fails", "{ending} fails {way} often", _MORE, "{} instead of {}", True),
    "leader_share": Measure(
        "First leader wins", "the first leader wins {way} often", _MORE, "{} of matches instead of {}", True
    ),
    "expert_share": Measure(
        "Expert wins", "skill counts for {way}", _MORE, "the expert wins {} of matches instead of {}", True
    ),
    "matches_to_tell": Measure(
        "Matches to tell", "skill shows {way}", ("sooner", "later"), "in {} matches instead of {}", digits=0
    ),
    "deal_share": Measure(
        "The deal explains", "the deal matters {way}", _MORE, "{} of a round's result instead of {}", True
    ),
}
_BETWEEN_SIZES = {
    "leader_to_even": Measure(
        "",
        "the first leader does {way}",
        ("worse", "better"),
        "{} times an even share instead of {}",
        digits=2,
    )
}


def titles(tables: Sequence[Table]) -> dict[str, str]:
    ending = " or ".join(dict.fromkeys(game_of(table.rules).end_gerund for table in tables))
    return {name: measure.title.format(ending=ending).capitalize() for name, measure in MEASURES.items()}


def difference_words(name: str, table: Table, now: Estimate, before: Estimate) -> str:
    """Such as "rounds are longer (9.1 turns instead of 7.2)". Empty if it is too small to show so."""
    measure = (MEASURES | _BETWEEN_SIZES)[name]
    amounts = [_amount(measure, each.value) for each in (now, before)]
    if amounts[0] == amounts[1]:
        return ""
    way = measure.ways[now.value > before.value]
    change = measure.change.format(way=way, ending=game_of(table.rules).end_gerund)
    return f"{change} ({measure.amounts.format(*amounts)})"


def _amount(measure: Measure, value: float) -> str:
    return "endless" if math.isinf(value) else f"{value:,.{measure.digits}{'%' if measure.is_share else 'f'}}"


def table_phrase(table: Table, first: Table) -> str:
    """How a table differs from the first, to open a sentence: "When a knock needs at least 21 points"."""
    rules, same_preset = table.rules, table.rules.preset == first.rules.preset
    changed = clauses(rules, unlike=first.rules) if same_preset else house_clauses(rules)
    parts = [f"in {rules.title}"] * (not same_preset)
    parts += [f"with {table.players} players"] * (table.players != first.players)
    parts += [f"when {listed(changed)}"] if changed else []
    phrase = ", ".join(parts) or f"under {rules}"
    return phrase[0].upper() + phrase[1:]


def short_labels(tables: Sequence[Table]) -> tuple[str, ...]:
    """Only what tells the tables apart, in the words of the command line."""
    sizes_differ = len({table.players for table in tables}) > 1
    rules_differ = len({table.rules for table in tables}) > 1
    shared = set.intersection(*(set(table.rules.settings()) for table in tables))
    presets_differ = len({table.rules.preset for table in tables}) > 1

    def label(table: Table) -> str:
        own = [setting for setting in table.rules.settings() if setting not in shared]
        preset = [table.rules.preset] * (presets_differ or not own)
        parts = (preset + own) * (rules_differ or not sizes_differ)
        return ", ".join(parts + [f"{table.players} players"] * sizes_differ)

    return distinct_labels(map(label, tables))
