"""What a fit may change on a Scat card. A match ends in a duel, so a larger table's card has two columns."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from lab.rule_cards.game_cards import Dial, Fitting, Settings
from sim.games.scat.rules import ScatRules
from sim.games.scat.strategies.rule_card import ALWAYS, NEVER, NO_CARD_IS, ROWS, card

HIGHEST_KNOCK = NEVER - 1
POINTS = range(2, NO_CARD_IS + 1)
USUAL = {parameter.name: parameter.default for parameter in card.parameters}


def bars_of(column: str) -> tuple[str, ...]:
    return tuple(f"{column}{turn}" for turn in range(1, ROWS + 1))


class Fit(Fitting):
    trifle = 0.0005

    def __init__(self, rules: ScatRules, players: int) -> None:
        self.rules, self.one_life = rules, rules.lives == rules.standing_range[0]
        self.round_rules = replace(rules, failed_knock_lives=1) if self.one_life else rules
        crowds = tuple(sorted({(players + 3) // 2, players})) if players > 2 else ()
        self.columns = {"duel": (2,)} | ({"crowd": crowds} if crowds else {})
        # One life is a larger part of what is lost in a round, the more players share the losses.
        self.sizes = {2: 4} | {size: size * size // len(crowds) for size in crowds}
        self.thresholds = sorted({max(limit, rules.min_knock) for limit in (12, *range(17, NEVER + 1, 2))})

    def start(self) -> Settings:
        raised = max(self.rules.min_knock - USUAL["crowd1"], 0)
        return {name: min(USUAL[name] + raised // 2, HIGHEST_KNOCK) for name in ("duel_top", "crowd_top")}

    def any_score(self) -> Settings:
        bars = dict.fromkeys((*bars_of("duel"), *bars_of("crowd"), "last_life"), 0)
        return bars | dict.fromkeys(("duel_top", "crowd_top"), HIGHEST_KNOCK)

    def dials(self) -> list[Dial]:
        scores = range(self.rules.min_knock, NEVER + 1)
        found = []
        for column, sizes in self.columns.items():
            found += [
                Dial(bars_of(column)[:-1], scores, sizes=sizes),
                Dial((f"{column}_top",), scores[:-1], sizes=sizes),
                Dial(bars_of(column)[:2], scores, sizes=sizes),
                *(Dial((bar,), scores, sizes=sizes) for bar in bars_of(column)),
                Dial((f"{column}_take",), range(12, NEVER + 1), sizes=sizes),
            ]
        return [
            *found,
            Dial(("high_card",), POINTS),
            Dial(("high_take",), range(NEVER + 1)),
            Dial(("all_three",), range(ALWAYS + 1)),
            Dial(("wary",), POINTS[3:]),
            Dial(("wary_suit",), range(2)),
            Dial(("guard",), POINTS[3:], sizes=(2,)),
        ]

    def match_dials(self) -> list[Dial]:
        scores, duel = range(self.rules.min_knock, NEVER + 1), bars_of("duel")
        bands = [Dial(duel[:-1], scores)]
        if "crowd" in self.columns:
            # Single rounds overrate never knocking, and a large table's matches have too few duels to tell.
            bands = [Dial(duel[:2], scores, stride, sizes=(2,)) for stride in (3, 1)]
            bands.append(Dial(bars_of("crowd")[:-1], scores))
        return bands + [Dial(("last_life",), range(-6, 7), 2)] * (not self.one_life)

    def plainer(self, settings: Settings) -> Iterator[tuple[Settings, tuple[int, ...]]]:
        yield {"guard": NO_CARD_IS}, (2,)
        for change in ({"wary": NO_CARD_IS}, {"wary_suit": 0}, {"all_three": 0}, {"high_take": 0}):
            yield change, ()
        for column, sizes in self.columns.items():
            yield {f"{column}_top": HIGHEST_KNOCK}, sizes
            for earlier, later in pairwise(bars_of(column)):
                yield {later: settings[earlier]}, sizes

    def tidied(self, settings: Settings) -> Settings:
        found = dict(settings)
        for column in self.columns:
            top = found[f"{column}_top"] = max(found[f"{column}_top"], self.rules.min_knock)
            if not self.rules.first_turn_knock:
                found[f"{column}1"] = found[f"{column}2"]
            least = self.rules.min_knock  # A bar that only rises is easier to learn, and fits less noise.
            for row, bar in enumerate(bars_of(column), 1):
                least = found[bar] = min(max(found[bar], least), NEVER if row == ROWS else top + 1)
        return found
