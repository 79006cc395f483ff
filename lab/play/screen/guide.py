"""The Help and Scoring dialogs, written for the rules in use."""

from functools import lru_cache
from typing import Any

from lab.play.screen.presenter import presenter
from sim.rules import Rules


@lru_cache(maxsize=64)
def guide(rules: Rules) -> dict[str, Any]:
    game = presenter(rules)
    hands = [cards.split() for cards in game.look(rules).examples]
    return {
        "play": list(filter(None, game.how_to_play(rules))),
        "scoring": list(filter(None, game.how_to_score(rules))),
        "examples": [{"cards": cards, "text": game.worked_score(rules, cards)} for cards in hands],
    }
