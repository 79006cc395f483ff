"""The options of Golf, and what follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from sim.core.amounts import signed
from sim.core.cards import NUMBERS
from sim.core.decks import Deck
from sim.core.moves import EMPTY
from sim.games.golf.layouts import LAYOUTS, SMALL_LAYOUT, Layout, games_where, games_with
from sim.games.golf.scoring import COLUMN_BONUSES, FOUR_ALIKE_OFF, NARROW_FOUR_ALIKE, PairRules, layout_score
from sim.games.options import Answer, amounts, option, yes_or_no
from sim.games.rules import Rules

TWO_DECKS_FROM = 5
MOST_ROUNDS_TO_A_TARGET = 99
_FACE_UP = games_where(lambda layout: layout.face_up)
_WITH_PACKS = games_where(lambda layout: not layout.numbered)


def _two_decks(rules: "GolfRules", players: int) -> str:
    usual = players >= TWO_DECKS_FROM and rules.decks == 1
    return f"A table of {players} usually plays with two decks." * usual


def _minus_cards_can_pair(rules: "GolfRules") -> bool:
    ranks = zip(rules.points, rules.deck.rank_copies, strict=True)
    enough = any(points < 0 and copies >= rules.layout.rows for points, copies in ranks)
    return enough and rules.pairs != "none" and not rules.sets_leave


@dataclass(frozen=True, repr=False)
class GolfRules(Rules):
    """The rules of a Golf table. Make one with `load_rules`.

    `points` is by rank: 2 to 10, J, Q, K, A, joker. With numbered cards it is NUMBERS.
    """

    rounds: int = option(
        "number",
        9,
        "The match",
        "How many rounds make a match?",
        amounts(range(1, 19), "a match is {}", "round"),
        applies=lambda rules: not rules.target,
    )
    target: int = option(
        "number",
        0,
        "The match",
        "Does the match end when someone's total reaches a number?",
        {0: Answer("No, it has a set number of rounds", "a match has a set number of rounds")}
        | amounts(range(10, 501), "a match ends when someone reaches {}", "point"),
    )
    next_leader: str = option(
        "choice",
        "left",
        "The match",
        "Who plays first in the next round?",
        {
            "left": Answer("The next player on the left", "the lead passes to the left"),
            "finisher": Answer("Whoever ended the round", "whoever ends a round leads the next"),
        },
    )
    decks: int = option(
        "number",
        1,
        "Cards",
        "How many decks do you play with?",
        amounts((1, 2), "you play with {}", "deck"),
        advice=_two_decks,
        games=_WITH_PACKS,
    )
    jokers: int = option(
        "number",
        2,
        "Cards",
        "How many jokers are shuffled in?",
        amounts(range(5), "you play with {}", "joker") | {0: Answer("None", "there are no jokers")},
        games=_WITH_PACKS,
    )
    points: tuple[int, ...] = option(
        "points",
        (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0, 1, -2),
        "Scoring",
        "How many points is each card?",
        {points: Answer(signed(points), f"score {signed(points)}") for points in range(-10, 26)},
        games=_WITH_PACKS,
    )
    pairs: str = option(
        "choice",
        "columns",
        "Scoring",
        "Where must matching cards lie to score 0?",
        {
            "anywhere": Answer(
                "Anywhere, even corner to corner",
                "matching cards pair anywhere",
                games_with("diagonal_pairs"),
            ),
            "rows_and_columns": Answer(
                "In a whole row or a whole column",
                "matching cards pair in rows and columns",
                games_with("row_pairs"),
            ),
            "columns": Answer("In a whole column", "matching cards pair only in a column"),
            "none": Answer("Nowhere: every card counts", "matching cards never pair"),
        },
    )
    negative_pairs: str = option(
        "choice",
        "zero",
        "Scoring",
        "What do matched cards with minus points score?",
        {
            "zero": Answer("0, like any others", "matched minus cards score 0"),
            "kept": Answer("They keep their minus points", "matched minus cards keep their points"),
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
        games=games_with("four_alike"),
    )
    column_bonus: bool = option(
        "switch",
        False,
        "Scoring",
        "Is there a bonus for matching two or more columns with the same number?",
        yes_or_no(
            "two, three or four matched columns of one number score −10, −15 or −20",
            "matched columns of one number earn no bonus",
        ),
        applies=lambda rules: rules.pairs != "none",
        games=games_with("column_bonus"),
    )
    sets_leave: bool = option(
        "switch",
        False,
        "Scoring",
        "Does a column of three matching cards go onto the pile?",
        yes_or_no("a matched column goes onto the pile", "a matched column stays in the layout"),
        applies=lambda rules: rules.pairs == "columns",
        games=games_with("sets_leave"),
        costly=True,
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
    failed_knock_tie: str = option(
        "choice",
        "safe",
        "Knocking",
        "If you end the round and someone ties with you, are you beaten?",
        {
            "safe": Answer("No, a tie is safe", "a player who ends the round is safe in a tie"),
            "fails": Answer(
                "Yes, you must be lowest alone", "a player who ends the round is beaten by a tie"
            ),
        },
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
        games=games_with("pair_once"),
        costly=True,
    )
    opening_flips: int = option(
        "number",
        0,
        "Cards",
        "How many cards does each player turn up before play?",
        amounts(range(4), "each player starts with {} face up", "card")
        | {0: Answer("None", "all cards start face down")},
        games=_FACE_UP,
    )
    flip_after_toss: bool = option(
        "switch",
        False,
        "Cards",
        "If you throw away the card you drew, do you then turn up one of your own?",
        yes_or_no(
            "after throwing away a drawn card you turn one up", "throwing away a drawn card turns none up"
        ),
        games=_FACE_UP,
    )
    flip_optional: bool | str = option(
        "switch",
        False,
        "Cards",
        "After throwing a drawn card away, may you choose not to turn one up?",
        yes_or_no("turning one up after a throw is optional", "turning one up after a throw is compulsory")
        | {
            "last": Answer(
                "Only with one card left face down", "turning up your last card after a throw is optional"
            )
        },
        applies=lambda rules: rules.flip_after_toss,
        games=_FACE_UP,
        costly=True,
    )
    flip_as_turn: bool = option(
        "switch",
        False,
        "Cards",
        "May you turn up a card instead of drawing?",
        yes_or_no("you may turn up a card instead of drawing", "every turn starts with a draw"),
        games=_FACE_UP,
        costly=True,
    )
    last_turn: bool = option(
        "switch",
        False,
        "Knocking",
        "When someone goes out, with all their cards face up, do the others get one last turn?",
        yes_or_no("the others get a last turn after someone goes out", "going out ends the round at once"),
        games=_FACE_UP,
    )

    max_players, cost_unit = 6, "points"
    layout: ClassVar[Layout] = LAYOUTS["golf4"]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.layout = LAYOUTS[cls.game]
        cls.hand_size = cls.layout.slots

    def __post_init__(self) -> None:
        if self.layout.numbered:
            vars(self).update(points=NUMBERS, jokers=0)

    def clash(self) -> str | None:
        if self.sets_leave and self.pairs == "rows_and_columns":
            return "pairs=rows_and_columns cannot be combined with sets_leave=true. Change one of them."
        return None

    @property
    def deck(self) -> Deck:
        return self.layout.numbered or super().deck

    @property
    def score_range(self) -> tuple[int, int]:
        ranks = zip(self.points, self.deck.rank_copies, strict=True)
        points = [points for points, copies in ranks if copies or not self.deck.numbered]
        least, most = min(*points, 0), max(*points, 0)
        lowest = min(least * self.hand_size, (self.four_alike or 0) + least * (self.hand_size - SMALL_LAYOUT))
        doubled = 1 + (self.failed_knock == "double")
        highest = most * self.hand_size * doubled + self.failed_knock_points
        return lowest + sum(COLUMN_BONUSES) * self.column_bonus, highest

    @property
    def standing_range(self) -> tuple[int, int]:
        low, high = super().standing_range
        return low, self.target - 1 if self.target else high

    @property
    def need_full_state(self) -> bool:
        """The plain state has no room for these, nor time to test for them."""
        small = self.hand_size == SMALL_LAYOUT
        wide_bonus = self.four_alike is not None and (self.four_alike < NARROW_FOUR_ALIKE or not small)
        more_pairs = self.pairs == "anywhere" or (self.pairs == "rows_and_columns" and not small)
        return super().need_full_state or more_pairs or wide_bonus or self.decks > self.layout.packs

    @property
    def rounds_in_match(self) -> int:
        return MOST_ROUNDS_TO_A_TARGET if self.target else self.rounds

    @property
    def finisher_leads(self) -> bool:
        return self.next_leader == "finisher"

    @property
    def columns_leave(self) -> bool:
        """`sets_leave`, but for a table where no column ever matches."""
        return self.sets_leave and self.pairs != "none"

    @property
    def keeping_columns(self) -> Self:
        return replace(self, sets_leave=False)

    def slots_leaving(self, face_up: Sequence[int], slot: int) -> Sequence[int]:
        if not self.columns_leave:
            return ()
        column = range(slot % self.layout.columns, self.hand_size, self.layout.columns)
        ranks = {self.deck.rank_of(face_up[each]) for each in column}
        return column if len(ranks) == 1 and min(ranks) >= 0 else ()

    @property
    def pairing(self) -> PairRules:
        return PairRules(
            self.pairs != "none",
            self.pairs in ("rows_and_columns", "anywhere"),
            int(self.negative_pairs == "kept" and not self.sets_leave),
            FOUR_ALIKE_OFF if self.four_alike is None else self.four_alike,
            self.pairs == "anywhere",
            self.pair_once,
            self.column_bonus and self.pairs != "none",
        )

    @property
    def mean_card(self) -> int:
        """The deck's mean card, to the nearest point; a half goes up."""
        points = sum(each * copies for each, copies in zip(self.points, self.deck.rank_copies, strict=True))
        return (2 * points + self.deck_size) // (2 * self.deck_size)

    def score(self, cards: Sequence[int]) -> float:
        ranks = tuple(map(self.deck.rank_of, cards))
        points = tuple(0 if rank == EMPTY else self.points[rank] for rank in ranks)
        return layout_score(ranks, points, self.pairing)

    def numbers(self) -> dict[str, Any]:
        """`points` is filled up with the guess, as lane code counts SECRET and UNKNOWN from its end."""
        numbers = super().numbers() | self.pairing._asdict() | {"guess": self.mean_card}
        del numbers["target"]  # It is too large for a byte, and the state has it.
        points = (*self.points, self.mean_card, self.mean_card)[: len(NUMBERS)]
        return numbers | {"points": points, "sets_leave": self.columns_leave}
