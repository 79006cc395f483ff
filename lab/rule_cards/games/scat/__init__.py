"""The rule cards of Scat."""

from lab.rule_cards.games.scat.fit import Fit
from lab.rule_cards.games.scat.words import Words

__all__ = ["Fit", "Words"]
