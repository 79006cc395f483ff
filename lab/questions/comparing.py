"""`lab.compare`: plays several rule sets, or sizes of table, on the same deals."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from lab.questions.batches import USUAL_PLAYER, Progress, Table, Totals, each_batch
from lab.questions.comparison import Comparison, PlayedTable
from lab.questions.luck import measure_luck
from lab.tournaments.entry import Count
from lab.tournaments.setup import seed_or_fresh
from sim.core.errors import InputError, quoted
from sim.core.moves import ENDINGS
from sim.formats import parsing
from sim.rules import RulesSpec, load_rules
from sim.strategies.mixes.mix import mix_of
from sim.strategies.rivals import USUAL_RIVAL, Against

MOST_TABLES = 40


def compare(
    rule_sets: RulesSpec | Sequence[RulesSpec],
    players: int | Sequence[int] = 2,
    *,
    vary: Mapping[str, Sequence[Any]] | None = None,
    against: Against = USUAL_RIVAL,
    cards: bool = False,
    matches: Count | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Comparison:
    """Put rule sets, or sizes of table, side by side. Each is compared with the first.

    Args:
        rule_sets: Presets, rule files, mappings such as `{"preset": "scat", "lives": 5}`, or `Rules`.
        players: The seats at a table, or a list of sizes to try.
        vary: Values to try for some options, such as `{"min_knock": [0, 21]}`. Each combination is played.
        against: How the people at the table play. The expert plays against them too.
        cards: Also give each table's rule card. One that is not shipped takes some seconds to fit.
        matches: For each table, among equals and again with the expert. By default a second's worth or so.
        seed: Decides the result completely. By default a fresh one, which the result reports.
        progress: Is told the fraction done.
    """
    options = parsing.mapping(vary or {}, "vary")
    if "players" in options and players != 2:
        raise InputError("The number of players is both given and varied. Remove one of them.")
    sizes = _listed(options.pop("players", players), "players")
    specs, values = _listed(rule_sets, "rule_sets"), [_listed(each, name) for name, each in options.items()]
    if (count := math.prod(map(len, [specs, sizes, *values]))) > MOST_TABLES:
        raise InputError(f"This makes {count:,} tables, and at most {MOST_TABLES} are compared. List fewer.")
    tables = [
        Table.find(load_rules(spec, dict(zip(options, chosen, strict=True))), size, USUAL_PLAYER, against)
        for spec, size, *chosen in product(specs, sizes, *values)
    ]
    found = compare_tables(tables, matches, seed_or_fresh(seed), _part(progress, 0, 1 + cards))
    return _with_cards(found, _part(progress, 1, 2)) if cards else found


def compare_tables(
    tables: Sequence[Table], matches: Count | None, seed: int, progress: Progress | None
) -> Comparison:
    played, sizes = [], [(table.players, table.sets_of_matches(matches)) for table in tables]
    for place, table in enumerate(tables):
        # Tables that seat as many players play as many matches, so that their batches hold the same deals.
        sets = min(sets for players, sets in sizes if players == table.players)
        own = _part(progress, place, len(tables))
        luck = measure_luck(table, sets, seed, _part(own, 0, 2))
        played.append(PlayedTable(luck, _play_among_equals(table, sets, seed, _part(own, 1, 2))))
    return Comparison.of(played)


def _play_among_equals(table: Table, sets: int, seed: int, progress: Progress | None) -> Totals:
    """Where the rivals differ, each seat draws one of them for a match, so that no seat has the best."""
    rivals = table.rivals
    anyone = rivals.given[0] if rivals.alike else mix_of((rival, 1) for rival in rivals.given)
    schedule = table.schedule([anyone] * table.players, seed)

    def play(batch: int) -> dict[str, float]:
        tally = schedule.play(batch * sets, sets)
        lengths = tally.lengths.sum(axis=(0, 2))
        failed, held = tally.knocks.sum(axis=(0, 1, 2, 4))
        return {
            "matches": sets * table.players,
            "leader_won": int(tally.seat_sums[table.players]) / tally.win_unit,
            "rounds": lengths.sum(),
            "turns": lengths @ np.arange(len(lengths)),
            "turn_limit_rounds": tally.lengths[ENDINGS.index("turn_limit")].sum(),
            "knocks": failed + held,
            "failed_knocks": failed,
        }

    return Totals(each_batch(play, progress), sets)


def _with_cards(found: Comparison, progress: Progress | None) -> Comparison:
    from lab.rule_cards.finding import rule_card

    tables = [each.table for each in found.played]
    cards = [
        rule_card(
            table.rules, table.players, against=table.rivals, progress=_part(progress, place, len(tables))
        )
        for place, table in enumerate(tables)
    ]
    return replace(found, cards=tuple(cards))


def _part(progress: Progress | None, place: int, parts: int) -> Progress | None:
    return (lambda done: progress((place + done) / parts)) if progress else None


def _listed(given: Any, name: str) -> list[Any]:
    """One by itself stands for a list of one."""
    alone = isinstance(given, str | os.PathLike | Mapping) or not isinstance(given, Iterable)
    if not (listed := [given] if alone else list(given)):
        raise InputError(f"{quoted(name)} lists nothing to compare. Give it at least one value.")
    return listed
