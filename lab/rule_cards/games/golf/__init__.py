"""The rule cards of Golf."""

from lab.rule_cards.games.golf.fit import Fit
from lab.rule_cards.games.golf.words import Words

__all__ = ["Fit", "Words"]
