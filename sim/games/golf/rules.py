"""The options and presets of Four-card and Six-card Golf."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim.core.amounts import signed
from sim.engine.ranks_and_suits import rank_of
from sim.games.golf.scoring import FOUR_ALIKE_OFF, NARROW_FOUR_ALIKE, SMALL_LAYOUT, PairRules, layout_score
from sim.games.options import Answer, amounts, option, yes_or_no
from sim.games.rules import Preset, Rules

TWO_DECKS_FROM = 5
_FOUR_CARDS, _SIX_CARDS = ("golf4",), ("golf6",)


def _two_decks(rules: "GolfRules", players: int) -> str:
    usual = players >= TWO_DECKS_FROM and rules.decks == 1
    return f"A table of {players} usually plays with two decks." * usual


def _minus_cards_can_pair(rules: "GolfRules") -> bool:
    *ranks, joker = rules.points
    return rules.pairs != "none" and (min(ranks) < 0 or (joker < 0 and rules.jokers > 1))


@dataclass(frozen=True, repr=False)
class GolfRules(Rules):
    """The rules of a Golf table. Make one with `load_rules`.

    `points` is by rank: 2 to 10, J, Q, K, A, joker.
    """

    rounds: int = option(
        "number",
        9,
        "The match",
        "How many rounds make a match?",
        amounts(range(1, 19), "a match is {}", "round"),
    )
    decks: int = option(
        "number",
        1,
        "Cards",
        "How many decks do you play with?",
        amounts((1, 2), "you play with {}", "deck"),
        advice=_two_decks,
        costly=True,
    )
    jokers: int = option(
        "number",
        2,
        "Cards",
        "How many jokers are shuffled in?",
        amounts(range(5), "you play with {}", "joker") | {0: Answer("None", "there are no jokers")},
    )
    points: tuple[int, ...] = option(
        "points",
        (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0, 1, -2),
        "Scoring",
        "How many points is each card?",
        {points: Answer(signed(points), f"score {signed(points)}") for points in range(-10, 26)},
    )
    pairs: str = option(
        "choice",
        "columns",
        "Scoring",
        "Where must two matching cards lie to make a pair, which scores 0?",
        {
            "anywhere": Answer(
                "Anywhere, even corner to corner", "matching cards pair anywhere", _FOUR_CARDS
            ),
            "rows_and_columns": Answer(
                "Side by side, or one above the other", "matching cards pair in rows and columns", _FOUR_CARDS
            ),
            "columns": Answer("One above the other", "matching cards pair only in a column"),
            "none": Answer("Nowhere: every card counts", "matching cards never pair"),
        },
    )
    negative_pairs: str = option(
        "choice",
        "zero",
        "Scoring",
        "What does a pair of cards with minus points score?",
        {
            "zero": Answer("0, like any pair", "a pair of minus cards scores 0"),
            "kept": Answer("They keep their minus points", "a pair of minus cards keeps its points"),
        },
        applies=_minus_cards_can_pair,
    )
    four_alike: int | None = option(
        "number_or_off",
        None,
        "Scoring",
        "What do four matching cards that fill two columns score together?",
        {"off": Answer("Nothing special", "four matching cards are nothing special")}
        | amounts(range(0, -31, -1), "four matching cards in two columns score {}", "point"),
    )
    failed_knock: str = option(
        "choice",
        "add",
        "Knocking",
        "If you end the round and someone else has fewer points, what happens to your score?",
        {
            "add": Answer("It stands", "a player who ends the round and is beaten keeps their score"),
            "double": Answer(
                "It is doubled, if above 0", "a player who ends the round and is beaten scores double"
            ),
            "worst": Answer(
                "It becomes the highest at the table",
                "a player who ends the round and is beaten takes the highest score at the table",
            ),
        },
        costly=True,
    )
    failed_knock_points: int = option(
        "number",
        0,
        "Knocking",
        "How many penalty points are added if you end the round and are beaten?",
        amounts(range(26), "ending the round and being beaten costs {} extra", "point")
        | {0: Answer("No penalty", "ending the round and being beaten costs no extra points")},
    )
    toss_taken: bool = option(
        "switch",
        False,
        "Cards",
        "May you take the top discard and throw it straight back?",
        yes_or_no(
            "a card taken from the pile may be thrown straight back",
            "a card taken from the pile must be kept",
        ),
    )
    pair_once: bool = option(
        "switch",
        False,
        "Scoring",
        "What do three matching cards score?",
        {
            False: Answer("All three score 0", "three matching cards all score 0"),
            True: Answer("Two make a pair, and the third counts", "the third of three matching cards counts"),
        },
        applies=lambda rules: rules.pairs in ("anywhere", "rows_and_columns"),
        games=_FOUR_CARDS,
        costly=True,
    )
    opening_flips: int = option(
        "number",
        0,
        "Cards",
        "How many cards does each player turn up before play?",
        amounts(range(4), "each player starts with {} face up", "card")
        | {0: Answer("None", "all cards start face down")},
        games=_SIX_CARDS,
    )
    flip_after_toss: bool = option(
        "switch",
        False,
        "Cards",
        "If you throw away the card you drew, do you then turn up one of your own?",
        yes_or_no(
            "after throwing away a drawn card you turn one up", "throwing away a drawn card turns none up"
        ),
        games=_SIX_CARDS,
    )
    flip_optional: bool = option(
        "switch",
        False,
        "Cards",
        "After throwing a drawn card away, may you choose not to turn one up?",
        yes_or_no("turning one up after a throw is optional", "turning one up after a throw is compulsory"),
        applies=lambda rules: rules.flip_after_toss,
        games=_SIX_CARDS,
        costly=True,
    )
    flip_as_turn: bool = option(
        "switch",
        False,
        "Cards",
        "May you turn up a card instead of drawing?",
        yes_or_no("you may turn up a card instead of drawing", "every turn starts with a draw"),
        games=_SIX_CARDS,
        costly=True,
    )
    last_turn: bool = option(
        "switch",
        False,
        "Knocking",
        "When someone goes out, with all their cards face up, do the others get one last turn?",
        yes_or_no("the others get a last turn after someone goes out", "going out ends the round at once"),
        games=_SIX_CARDS,
    )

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
        return super().need_full_state or self.pairs == "anywhere" or wide_bonus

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
        return super().numbers() | self.pairing._asdict() | {"guess": self.mean_card}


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


class SixCardRules(GolfRules):
    game, game_title, hand_size, presets = "golf6", "Six-card Golf", 6, SIX_CARD_PRESETS
