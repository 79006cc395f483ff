"""The options and presets of Four-card and Six-card Golf."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim.engine.ranks_and_suits import rank_of
from sim.games.golf.scoring import FOUR_ALIKE_OFF, NARROW_FOUR_ALIKE, SMALL_LAYOUT, PairRules, layout_score
from sim.games.options import Option, by_name
from sim.games.rules import Preset, Rules


def _options(pairs: tuple[str, ...], *own: Option) -> dict[str, Option]:
    return by_name(
        Option("rounds", "number", "Rounds in a match", 1, 18, of_match=True),
        Option("decks", "number", "Packs of 52, shuffled together", 1, 2),
        Option("jokers", "number", "Jokers in all", 0, 4),
        Option("points", "points", "What a card of each rank scores", -10, 25),
        Option("pairs", "choice", "Where two cards of a rank cancel out", choices=pairs),
        Option("negative_pairs", "choice", "What paired cards below zero score", choices=("zero", "kept")),
        Option("four_alike", "number_or_off", "Score of two whole columns of one rank", -30, 0),
        Option(
            "failed_knock",
            "choice",
            "What happens to the score of one who ends the round and is beaten",
            choices=("add", "double", "worst"),
        ),
        Option("failed_knock_points", "number", "Penalty for ending the round and being beaten", 0, 25),
        Option("toss_taken", "switch", "A card taken from the pile may be tossed"),
        *own,
    )


@dataclass(frozen=True, repr=False)
class GolfRules(Rules):
    """The rules of a Golf table. Make one with `load_rules`.

    `points` is by rank: 2 to 10, J, Q, K, A, joker. An option that the game lacks keeps its neutral value.
    """

    jokers: int = 2
    rounds: int = 9
    points: tuple[int, ...] = (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0, 1, -2)
    pairs: str = "columns"
    negative_pairs: str = "zero"
    four_alike: int | None = None
    failed_knock_points: int = 0
    toss_taken: bool = False
    opening_flips: int = 0
    flip_after_toss: bool = False
    last_turn: bool = False
    pair_once: bool = False
    failed_knock: str = "add"
    flip_optional: bool = False
    flip_as_turn: bool = False

    max_players, cost_unit = 6, "points"

    @property
    def score_range(self) -> tuple[int, int]:
        least, most = min(*self.points, 0), max(*self.points, 0)
        lowest = min(least * self.hand_size, (self.four_alike or 0) + least * (self.hand_size - SMALL_LAYOUT))
        return lowest, most * self.hand_size * (
            1 + (self.failed_knock == "double")
        ) + self.failed_knock_points

    @property
    def need_full_state(self) -> bool:
        """The plain state has no room for these, nor time to test for them."""
        small = self.hand_size == SMALL_LAYOUT
        wide_bonus = self.four_alike is not None and (self.four_alike < NARROW_FOUR_ALIKE or not small)
        pairs = self.pairs == "anywhere" or self.pair_once or wide_bonus
        return (
            pairs or self.decks > 1 or self.failed_knock != "add" or self.flip_optional or self.flip_as_turn
        )

    @property
    def rounds_in_match(self) -> int:
        return self.rounds

    @property
    def pairing(self) -> PairRules:
        return PairRules(
            self.pairs != "none",
            self.pairs in ("rows_and_columns", "anywhere"),
            self.negative_pairs == "kept",
            FOUR_ALIKE_OFF if self.four_alike is None else self.four_alike,
            self.pairs == "anywhere",
            self.pair_once,
        )

    @property
    def mean_card(self) -> int:
        """The deck's mean card, to the nearest point; a half goes up."""
        *ranks, joker = self.points
        points = 4 * self.decks * sum(ranks) + self.jokers * joker
        return (2 * points + self.deck_size) // (2 * self.deck_size)

    def score(self, cards: Sequence[int]) -> float:
        ranks = tuple(map(rank_of, cards))
        return layout_score(ranks, tuple(self.points[rank] for rank in ranks), self.pairing)

    def numbers(self) -> dict[str, Any]:
        same = ("failed_knock_points", "toss_taken", "opening_flips", "flip_after_toss", "last_turn")
        numbers = {name: getattr(self, name) for name in (*same, "decks", "flip_optional", "flip_as_turn")}
        numbers |= {
            "failed_knock_doubles": self.failed_knock == "double",
            "failed_knock_worst": self.failed_knock == "worst",
        }
        numbers |= self.pairing._asdict()
        return numbers | {"guess": self.mean_card, "rank_points": self.points}


_CLASSIC = {"jokers": 0, "points": {"2": -2}}
FOUR_CARD_PRESETS = {
    "golf4": Preset(
        "Four-card Golf: four face-down cards, two of them seen once; knock when you are low",
        {"pairs": "rows_and_columns", "four_alike": -6},
    )
}
SIX_CARD_PRESETS = {
    "golf6": Preset(
        "Six-card Golf: columns pair, jacks and queens cost 20, and going out ends the round",
        {"points": {"J": 20, "Q": 20}, "opening_flips": 2},
    ),
    "golf6-classic": Preset(
        "Six-card Golf without jokers: a two is -2, jacks and queens cost 10", _CLASSIC | {"opening_flips": 2}
    ),
    "golf6-flip": Preset(
        "As golf6-classic, but all cards start face down, a toss flips one, and rivals get a last turn",
        _CLASSIC | {"toss_taken": True, "flip_after_toss": True, "last_turn": True},
    ),
}


class FourCardRules(GolfRules):
    game, game_title, hand_size, presets = "golf4", "Four-card Golf", 4, FOUR_CARD_PRESETS
    options = _options(
        ("anywhere", "rows_and_columns", "columns", "none"),
        Option("pair_once", "switch", "A card is in one pair at most, so of three alike one still counts"),
    )


class SixCardRules(GolfRules):
    game, game_title, hand_size, presets = "golf6", "Six-card Golf", 6, SIX_CARD_PRESETS
    options = _options(
        ("columns", "none"),
        Option("opening_flips", "number", "Cards each player turns up before play", 0, 3),
        Option("flip_after_toss", "switch", "A toss is followed by turning up a card"),
        Option("flip_optional", "switch", "The flip after a toss may be passed"),
        Option("flip_as_turn", "switch", "A turn may be turning up a card and nothing else"),
        Option("last_turn", "switch", "The others get one more turn after someone goes out"),
    )
