"""What a fit may change on a Golf card."""

from collections.abc import Iterator
from itertools import pairwise

from lab.rule_cards.game_cards import Dial, Fitting, Settings
from sim.games.golf.rules import GolfRules
from sim.games.golf.strategies.rule_card import NO_CARD_IS, ROWS
from sim.games.registry import game_of

BARS = tuple(f"bar{row + 1}" for row in range(ROWS))
ANY_COUNT = range(-60, 151)
THRESHOLD_SHARES = (0, 0.15, 0.3, 0.5, 0.75, 1)  # of an average deal


def points_in_deck(rules: GolfRules) -> list[int]:
    return sorted(set(rules.points if rules.jokers else rules.points[:-1]))


class Fit(Fitting):
    trifle = 0.025

    def __init__(self, rules: GolfRules, players: int) -> None:
        self.rules = self.round_rules = rules
        self.sizes, self.six_cards, self.points = {players: 1}, game_of(rules).face_up, points_in_deck(rules)
        self.deal = max(rules.mean_card, 2) * rules.hand_size
        self.thresholds = [
            ANY_COUNT[0],
            *(round(share * self.deal) for share in THRESHOLD_SHARES),
            ANY_COUNT[-1],
        ]

    def start(self) -> Settings:
        rules, mean = self.rules, self.rules.mean_card
        risky = rules.failed_knock_points > 0 or rules.failed_knock != "add"
        bar = self.deal * (2 if self.six_cards and not rules.last_turn else 1) // 3 // (1 + risky)
        found = {name: bar - row * (1 + self.six_cards) for row, name in enumerate(BARS)}
        found |= {"step": -2, "low_card": mean // 2, "swap_with": mean // 2, "cover_with": 2 * mean}
        if self.six_cards:
            found |= {"pair_from": 5, "cover_with": mean, "guard": 1, "hurry": 1}
        if rules.flip_after_toss:  # A toss turns up a card too, so only good cards are worth keeping.
            found |= {"step": 0, "swap_for": mean + 2, "cover_with": mean // 2, "tidy": 0}
        return found

    def any_score(self) -> Settings:
        return dict.fromkeys(BARS, ANY_COUNT[-1]) | {"step": 0}

    def dials(self) -> list[Dial]:
        stride, up_to = max(self.deal // 15, 1), [self.points[0] - 1, *self.points]
        found = [
            Dial(("cover_with",), up_to),
            Dial(("low_card",), up_to),
            Dial(("swap_with",), self.points),
            Dial(("swap_for",), [*self.points, NO_CARD_IS]),
            Dial(BARS, ANY_COUNT, stride),
            Dial(("step",), range(-30, 31), max(stride - 1, 1)),
            *(Dial((bar,), ANY_COUNT, stride) for bar in BARS),
        ]
        if self.six_cards:
            found = [Dial(("hurry",), range(4)), Dial(("tidy",), range(2)), *found]
        if self.six_cards and self.rules.pairs != "none":
            found += [Dial(("pair_from",), range(1, NO_CARD_IS)), Dial(("guard",), range(2))]
        return found

    def match_dials(self) -> list[Dial]:
        return [dial for dial in self.dials() if dial.names in (BARS, ("cover_with",), ("low_card",))]

    def plainer(self, settings: Settings) -> Iterator[tuple[Settings, tuple[int, ...]]]:
        for change in ({"swap_for": NO_CARD_IS}, {"guard": 0}, {"hurry": 0}, {"pair_from": 1}):
            yield change, ()
        yield {"step": 0}, ()
        yield {BARS[0]: settings[BARS[1]]}, ()
        for earlier, later in pairwise(BARS):
            yield {later: settings[earlier]}, ()

    def tidied(self, settings: Settings) -> Settings:
        ranges = dict.fromkeys(("cover_with", "low_card"), (self.points[0] - 1, self.points[-1]))
        ranges |= {"swap_with": (self.points[0], self.points[-1]), "swap_for": (self.points[0], NO_CARD_IS)}
        if settings["tidy"]:  # One rule for swapping is as much as a card has room for.
            settings = settings | {"swap_for": NO_CARD_IS}
        return settings | {name: min(max(settings[name], low), high) for name, (low, high) in ranges.items()}
