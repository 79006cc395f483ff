"""Boils a knock map down to a rule card, and measures what the card gives up."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import pandas as pd

from lab.advice.games import knocks_of
from lab.advice.maps import KnockMap, band_edge, knock_map
from lab.rule_cards.card import RuleCard, spec_of
from lab.rule_cards.games import cards_of
from lab.runs.round_robin import tournament
from lab.sweeps.search import Axis, Point, search
from sim.games.decisions import Parameter
from sim.games.shipped_cards import STAGES
from sim.rules import Rules
from sim.strategies.roster import built_in

SHIFTS = range(-12, 13)
NUDGES = range(-6, 7)
SHORTLIST = 6
SIMPLICITY = 0.05  # the share of the loss that a bar for each stage must save to be worth remembering
MAP_EFFORT = 2
TUNING_ROUNDS = 40_000
CONFIRMING_ROUNDS = 400_000


class Bars(NamedTuple):
    """When to knock: the bar at each stage, how a clue moves it, and whether it is a `score` or a `lead`."""

    by_stage: tuple[int, ...]
    shift: int
    by: str

    def moved(self, nudge: int, shift: int, allowed: Parameter) -> "Bars":
        """A bar at an end of its range means never, and stays there."""
        inner = range(allowed.low + 1, allowed.high)
        by_stage = (bar + nudge if bar in inner and bar + nudge in inner else bar for bar in self.by_stage)
        return self._replace(by_stage=tuple(by_stage), shift=shift)


def derive_card(
    rules: Rules, seed: int, *, scale: float = 1, progress: Callable[[float], None] | None = None
) -> RuleCard:
    """The bars come from the knock map against `expert`, and trials choose among the best fits.

    Trials also set the habits of drawing and discarding. The map, the trials and the final measurement each
    have their own deals. `scale` multiplies their sizes.
    """
    report, knocks, names = progress or (lambda done: None), knocks_of(rules), cards_of(rules).habits
    effort = max(1, round(MAP_EFFORT * scale))
    found = knock_map(rules, effort=effort, seed=seed, progress=lambda done: report(done / 2))
    flat, staged = (
        [bars for by in knocks.measures for bars in fit_bars(found, by, one_bar)[:SHORTLIST]]
        for one_bar in (True, False)
    )
    parameters = {parameter.name: parameter for parameter in built_in(rules)["card"].parameters}
    chosen = [parameters[name] for name in names]
    axes = [Axis(one.name, range(one.low, one.high + 1), [one.default]) for one in chosen]

    def arguments(bars: Bars, habits: Point) -> tuple[int, ...]:
        legal = [max(bar, knocks.lowest_knock or bar) for bar in bars.by_stage]
        settings = dict(zip([*STAGES, *names], [*legal, *habits], strict=True))
        settings |= {"shift": bars.shift, "by_lead": int(bars.by == "lead")}
        return tuple(settings.get(name, 0) for name in parameters)

    def against_expert(bars: Bars, habits: Point, rounds: int, offset: int) -> pd.Series:
        count, deals = max(2, int(rounds * scale)), (seed + offset) % 2**64
        entrants = ["expert", spec_of(arguments(bars, habits))]
        return tournament(rules, entrants, rounds=count, seed=deals).pairs.iloc[0]

    @cache
    def loss(bars: Bars, habits: Point) -> float:
        return float(against_expert(bars, habits, TUNING_ROUNDS, 1)["edge"])

    def best_habits(bars: Bars, start: Point) -> Point:
        return search(axes, start, lambda habits: -loss(bars, habits))[0]

    habits = best_habits(staged[0], tuple(one.default for one in chosen))
    report(0.75)
    simple, fine = (min(fits, key=lambda bars: loss(bars, habits)) for fits in (flat, staged))
    bars = fine if loss(fine, habits) < (1 - SIMPLICITY) * loss(simple, habits) else simple
    # The map assumes that expert plays on. A plainer player gains less by waiting, so the bars may move.
    moves = [Axis("bars", NUDGES, [0]), Axis("shift", SHIFTS, [bars.shift])]
    moved = partial(bars.moved, allowed=parameters[STAGES[0]])
    bars = moved(*search(moves, (0, bars.shift), lambda by: -loss(moved(*by), habits))[0])
    habits = best_habits(bars, habits)
    final = against_expert(bars, habits, CONFIRMING_ROUNDS, 2)
    report(1)
    edge, low, high = (round(float(final[name]), 4) for name in ("edge", "low", "high"))
    return RuleCard(rules, arguments(bars, habits), edge, (low, high), int(final["rounds"]), seed)


def fit_bars(found: KnockMap, by: str, one_bar: bool = False) -> list[Bars]:
    """For each shift by step of the clue, each stage's break-even bar. Those that gain most come first."""
    tally, game = found.tally, cards_of(found.rules)
    stages = tally["turn"].map(
        {turn: 0 if one_bar else game.stage(turn) for turn in tally["turn"].unique().tolist()}
    )
    steps = (tally["clue"] - knocks_of(found.rules).clues[0]).clip(upper=len(game.steps) - 1)
    rising, bar = found.higher_is_better(by), built_in(found.rules)["card"].parameters[0]

    def fit(shift: int) -> tuple[float, Bars]:
        gained, bars = 0.0, dict[int, int]()
        for stage, part in tally.groupby(stages):
            measure = (part[by] - shift * steps[part.index]).clip(bar.low, bar.high)
            gains = part["gain"].groupby(measure).sum().sort_index(ascending=not rising)
            edge, most = band_edge(gains.to_numpy())
            bars[int(str(stage))] = int(gains.index[edge]) if most > 0 else bar.high if rising else bar.low
            gained += max(float(most), 0)
        # A stage at which the choice never came up borrows the bar of the nearest that did.
        nearest = (min(bars, key=lambda seen: abs(seen - stage)) for stage in range(len(STAGES)))
        return gained, Bars(tuple(bars[stage] for stage in nearest), shift, by)

    fits = [fit(shift) for shift in sorted(SHIFTS, key=abs)]
    return [bars for _, bars in sorted(fits, key=lambda found: -found[0])]
