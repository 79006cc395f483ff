"""Scat's rule card."""

from lab.rule_cards.games import CardRules, Settings
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import BEST_SCORE
from sim.games.scat.strategies.rule_card import HIGH_CARD
from sim.games.shipped_cards import STAGES


class Cards(CardRules):
    steps, habits, digits = ("nothing", "any card"), ("take", "deny"), 3

    def __init__(self, rules: ScatRules) -> None:
        self.rules = rules

    def stage(self, turn: int) -> int:
        return min(turn, len(STAGES)) - 1

    def bar(self, turn: int, usual: int, shifted: int) -> int | None:
        bar = max(min(shifted, max(usual, BEST_SCORE - 1)), self.rules.min_knock)
        return bar if bar < BEST_SCORE and (turn > 1 or self.rules.first_turn_knock) else None

    def words(self, settings: Settings) -> tuple[str, list[str], list[str]]:
        taking = f"Take the top discard if it gains {settings['take']} or more, or brings you to the bar."
        discarding = "Discard the card that leaves your highest score; if several do, the lowest."
        if settings["deny"]:
            discarding += (
                f" But until someone knocks, give up as much as {settings['deny']} points rather than "
                f"throw a {HIGH_CARD} or higher in the suit that your rival picks up."
            )
        return "score or more", ["Never knock when the top discard would give you 31."], [taking, discarding]
