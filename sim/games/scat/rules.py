"""Scat's options and its preset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim.games.options import Answer, amounts, option, yes_or_no
from sim.games.rules import Preset, Rules
from sim.games.scat.scoring import BEST_SCORE, from_halves, hand_halves

MOST_LIVES = 9
PRESETS = {
    "scat": Preset("Scat, also called 31 or Blitz: collect one suit, knock, and keep your three lives")
}


@dataclass(frozen=True, repr=False)
class ScatRules(Rules):
    """The rules of a Scat table. Make one with `load_rules`."""

    lives: int = option(
        "number",
        3,
        "The match",
        "How many lives does each player start with?",
        amounts(range(1, MOST_LIVES + 1), "each player starts with {}", "life", "lives"),
    )
    county: bool = option(
        "switch",
        True,
        "The match",
        "What happens when you lose your last life?",
        {
            True: Answer(
                "You play on until you lose again (“on the county”)",
                "a player with no lives plays on until the next loss",
            ),
            False: Answer("You are out", "a player with no lives is out"),
        },
    )
    three_of_a_kind: float = option(
        "choice",
        0,
        "Scoring",
        "What does three of a kind score, such as three sevens?",
        {
            0: Answer("Nothing special", "three of a kind is nothing special"),
            30: Answer("30", "three of a kind scores 30"),
            30.5: Answer("30½, so only 31 beats it", "three of a kind scores 30½"),
        },
    )
    failed_knock_lives: int = option(
        "number",
        2,
        "Knocking",
        "What does the knocker lose if everyone else has a higher hand?",
        amounts((1, 2), "a knocker who is lowest alone loses {}", "life", "lives"),
    )
    tied_knocker: str = option(
        "choice",
        "safe",
        "Knocking",
        "Does a tie for the lowest hand cost the knocker a life?",
        {
            "safe": Answer("No, only the others in the tie", "a tie for lowest spares the knocker"),
            "loses": Answer(
                "Yes, like the others in the tie", "a tie for lowest costs the knocker a life too"
            ),
        },
        applies=lambda rules: rules.tied_lowest == "lose",
    )
    min_knock: int = option(
        "number",
        0,
        "Knocking",
        "How much must your hand score before you may knock?",
        amounts(range(BEST_SCORE), "a knock needs at least {}", "point")
        | {0: Answer("Any hand may knock", "any hand may knock")},
    )
    first_turn_knock: bool = option(
        "switch",
        True,
        "Knocking",
        "May you knock on your first turn?",
        yes_or_no("you may knock on your first turn", "nobody may knock on their first turn"),
    )
    empty_stock: str = option(
        "choice",
        "showdown",
        "Cards",
        "What happens when there are no cards left to draw?",
        {
            "showdown": Answer("A player may call for all hands to be shown", "the pile is never reshuffled"),
            "reshuffle": Answer(
                "The discards are shuffled, and play goes on",
                "the pile is reshuffled when the stock runs out",
            ),
        },
    )
    knocker_needs: str = option(
        "choice",
        "not_lowest",
        "Knocking",
        "When does the knocker lose a life?",
        {
            "not_lowest": Answer("Only with the lowest hand", "a knocker need only avoid the lowest hand"),
            "highest": Answer(
                "Whenever anyone has a higher hand", "a knocker loses a life if anyone has a higher hand"
            ),
        },
    )
    discard_taken: bool = option(
        "switch",
        False,
        "Cards",
        "May you take the top discard and throw it straight back?",
        yes_or_no(
            "a card taken from the pile may be thrown straight back",
            "a card taken from the pile must be kept that turn",
        ),
    )
    tied_lowest: str = option(
        "choice",
        "lose",
        "Scoring",
        "What happens when two or more players share the lowest hand?",
        {
            "lose": Answer("Each loses a life", "players who tie for lowest each lose a life"),
            "safe": Answer("Nobody loses a life", "a tie for lowest costs nobody a life"),
        },
    )

    game, game_title, presets = "scat", "Scat", PRESETS
    hand_size, max_players, cost_unit = 3, 9, "lives"
    score_range, rounds_in_match = (0, BEST_SCORE), 0

    @property
    def cost_range(self) -> tuple[int, int]:
        return 0, self.failed_knock_lives

    @property
    def starting_standing(self) -> int:
        return self.lives

    @property
    def standing_range(self) -> tuple[int, int]:
        return int(not self.county), MOST_LIVES

    def allowed_bar(self, score: int) -> int:
        return max(score, self.min_knock)

    @property
    def reshuffles(self) -> bool:
        return self.empty_stock == "reshuffle"

    def score(self, cards: Sequence[int]) -> float:
        return from_halves(hand_halves(cards[0], cards[1], cards[2], int(2 * self.three_of_a_kind)))

    def numbers(self) -> dict[str, Any]:
        """Three of a kind is in half points."""
        return super().numbers() | {
            "three_of_a_kind": int(2 * self.three_of_a_kind),
            "tied_knocker_loses": self.tied_knocker == "loses" and self.tied_lowest == "lose",
            "fewest_lives": self.standing_range[0],
        }
