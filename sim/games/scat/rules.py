"""Scat's options and its preset."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sim.games.options import Option, by_name
from sim.games.rules import Preset, Rules
from sim.games.scat.scoring import BEST_SCORE, from_halves, hand_halves

MOST_LIVES = 9
OPTIONS = by_name(
    Option("lives", "number", "Lives at the start of a match", 1, MOST_LIVES, of_match=True),
    Option("county", "switch", "A player with no lives left plays on until the next loss", of_match=True),
    Option(
        "three_of_a_kind", "choice", "Score of three cards of a rank; 0 is no bonus", choices=(0, 30, 30.5)
    ),
    Option("failed_knock_lives", "number", "Lives lost by a knocker who is lowest alone", 1, 2),
    Option("tied_knocker", "choice", "Fate of a knocker who ties for lowest", choices=("safe", "loses")),
    Option("min_knock", "number", "Lowest score that may knock", 0, 30),
    Option("first_turn_knock", "switch", "Players may knock on their own first turn"),
    Option(
        "empty_stock", "choice", "What follows when the stock runs out", choices=("showdown", "reshuffle")
    ),
    Option(
        "knocker_needs", "choice", "What a knocker must be to lose no life", choices=("not_lowest", "highest")
    ),
    Option("discard_taken", "switch", "The card just taken from the pile may be discarded"),
)
PRESETS = {
    "scat": Preset("Scat, also called 31 or Blitz: collect one suit, knock, and keep your three lives")
}


@dataclass(frozen=True, repr=False)
class ScatRules(Rules):
    """The rules of a Scat table. Make one with `load_rules`."""

    lives: int = 3
    county: bool = True
    three_of_a_kind: float = 0
    failed_knock_lives: int = 2
    tied_knocker: str = "safe"
    min_knock: int = 0
    first_turn_knock: bool = True
    empty_stock: str = "showdown"
    knocker_needs: str = "not_lowest"
    discard_taken: bool = False

    game, game_title, options, presets = "scat", "Scat", OPTIONS, PRESETS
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
        return {
            "lives": self.lives,
            "fewest_lives": self.standing_range[0],
            "three_of_a_kind": int(2 * self.three_of_a_kind),
            "failed_knock_lives": self.failed_knock_lives,
            "tied_knock_lives": int(self.tied_knocker == "loses"),
            "min_knock": self.min_knock,
            "first_turn_knock": self.first_turn_knock,
            "reshuffles": self.reshuffles,
            "knocker_needs_highest": self.knocker_needs == "highest",
            "discard_taken": self.discard_taken,
        }
