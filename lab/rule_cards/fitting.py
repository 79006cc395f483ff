"""Fits a card to a table, for one goal: matches won against that table's rivals.

The rules and the knock table take turns. Each number in the rules is changed for as long as that clearly
gains, and the table is read off the card's own map.
"""

from collections.abc import Callable
from itertools import count

import pandas as pd

from lab.rule_cards.game_cards import Choice, Settings, recipe_of
from lab.rule_cards.knock_table import in_table
from lab.rule_cards.probing import card_positions
from lab.rule_cards.table_fit import improved_table
from lab.rule_cards.trials import Rounds, deals_for, match_standings, pace_of, rounds_in, small_amount
from lab.rule_cards.words import card_words
from lab.sweeps.search import Point, walk
from lab.sweeps.trials import other_seed
from sim.rules import Rules
from sim.strategies.cards.card import Card
from sim.strategies.rivals import Rivals

MOST_RULES = 6
# Sizes are in turns played: by the rounds of a map, and by each candidate for the rules.
OPENING_MAPS, SWEEPS, CLOSING_MAPS = (150_000, 250_000), (400_000, 1_200_000), (400_000, 800_000, 900_000)
LONG_STEP = 3  # through a setting's values, to cross flat ground
SLOW_PACE = 0.1  # Below it a map has so few positions that luck would fill the table with rows.
CLEAR_ERRORS = 1.2  # how many standard errors a gain must reach
WORDS_COST = 0.3  # what a clause must gain to be worth its words, as a share of the small amount


class _Fit:
    def __init__(self, rules: Rules, rivals: Rivals, seed: int, scale: float) -> None:
        self.rules, self.rivals, self.players, self.scale = rules, rivals, rivals.count + 1, scale
        self.recipe, self.seeds = recipe_of(rules, self.players), (other_seed(seed, use) for use in count())
        self.settings, self.words_cost = self.recipe.start, WORDS_COST * small_amount(self.players)
        self.table = Card(rules.game).with_cases("knock", self.recipe.start_table)
        self.value_standings()

    def card(self, settings: Settings | None = None) -> Card:
        lists = self.recipe.lists(settings or self.settings)
        table = [case for case in self.table["knock"] if in_table(case, self.table.language)]
        return self.table.with_lists(lists | {"knock": [*table, *lists.get("knock", [])]})

    def value_standings(self) -> None:
        self.standings = match_standings(self.rules, self.card(), self.rivals, next(self.seeds))

    def improve_table(self, turns: int, earlier: pd.DataFrame | None = None) -> pd.DataFrame | None:
        """Returns the positions that it went by. The `earlier` ones, of a card much like this, count half."""
        words = card_words(self.card(), self.rules, self.players)
        deals = deals_for(
            self.standings,
            rounds_in(self.standings, turns * self.scale * self.recipe.map_scale),
            next(self.seeds),
            True,
        )
        if (positions := card_positions(words, self.standings, deals)) is None:
            return None
        if earlier is not None:
            positions = pd.concat([positions, earlier], ignore_index=True)
            positions[["reach", "gain"]] /= 2
        self.table = improved_table(words, positions, self.recipe, max(SLOW_PACE / pace_of(self.rivals), 1))
        return positions

    def change(self, choice: Choice, rounds: Rounds, step: int) -> None:
        """Walk through its values for as long as that clearly gains."""

        def card_at(point: Point) -> Card:
            return self.card(self.settings | {choice.name: point[0]})

        def choose(point: Point, others: list[Point]) -> Point:
            least = self.words_cost if point == (choice.plain,) else 0
            gains = zip(others, rounds.gains(card_at(point), list(map(card_at, others))), strict=True)
            clear = {
                one: gain.value for one, gain in gains if gain.value > max(CLEAR_ERRORS * gain.error, least)
            }
            return max(clear, key=clear.__getitem__, default=point)

        now = self.settings[choice.name]
        (value,) = walk([choice.values], (now,), [LONG_STEP if now == choice.plain else step], choose)
        self.settings = self.settings | {choice.name: value}

    def _rule_count(self, settings: Settings) -> int:
        return len(card_words(self.card(settings), self.rules, self.players).rules)

    def shorten(self, rounds: Rounds) -> None:
        """Drop each clause that is not worth its words, and then the least useful of too many rules."""
        plainer = [{choice.name: choice.plain} for choice in self.recipe.choices if choice.plain is not None]
        for change in plainer:
            if rounds.gains(self.card(), [self.card(self.settings | change)])[0].value > -self.words_cost:
                self.settings = self.settings | change
        while (rules := self._rule_count(self.settings)) > MOST_RULES:
            shorter = [
                self.settings | change
                for change in plainer
                if self._rule_count(self.settings | change) < rules
            ]
            gains = rounds.gains(self.card(), list(map(self.card, shorter)))
            self.settings = shorter[gains.index(max(gains))]


def fit_card(
    rules: Rules, rivals: Rivals, seed: int, progress: Callable[[float], object], scale: float = 1
) -> Card:
    """`scale` multiplies the size of every trial."""
    fit = _Fit(rules, rivals, seed, scale)
    steps = len(SWEEPS) * (1 + len(fit.recipe.choices)) + len(CLOSING_MAPS)
    done = (step / steps for step in count())
    for sweep, (map_turns, turns) in enumerate(zip(OPENING_MAPS, SWEEPS, strict=True)):
        progress(next(done))
        fit.improve_table(map_turns)
        rounds = Rounds(rules, fit.standings, turns * scale, next(fit.seeds))
        for choice in fit.recipe.choices:
            progress(next(done))
            fit.change(choice, rounds, 1 if sweep else LONG_STEP)
    fit.shorten(rounds)
    fit.value_standings()
    positions = None
    for number, turns in enumerate(CLOSING_MAPS):
        progress(next(done))
        positions = fit.improve_table(turns, positions if number > 1 else None)
    return fit.card()
