"""A finished round explained: who lost what, and why."""

from collections.abc import Sequence
from typing import Any

from lab.play.screen.presenter import presenter
from sim.core.moves import TURN_LIMIT
from sim.play.round import Round
from sim.play.words import ENDING_WORDS


def showdown(played: Round, names: Sequence[str], seat: int | None = None) -> dict[str, Any]:
    """`names` are by seat; `seat` is whose mood the sound follows."""
    if not played.scored:
        return _unscored(played, names)
    game, result, costs = presenter(played.rules), played.result(), played.costs
    even = seat is None or min(costs) == max(costs)
    return {
        "headline": game.headline(played, names),
        "reason": f"Nobody ended the round in {TURN_LIMIT} turns, so it is scored as it stands."
        if result["ending"] == "turn_limit"
        else game.ending(played, names),
        "rows": [
            {"name": name, "score": result["scores"][each]} | game.verdict(played.rules, played, each)
            for each, name in enumerate(names)
        ],
        "mood": "even" if even else "win" if costs[seat or 0] == min(costs) else "lose",
        "match": None,
    }


def _unscored(played: Round, names: Sequence[str]) -> dict[str, Any]:
    result = played.result()
    scores = zip(names, result["scores"], strict=True)
    return {
        "headline": f"The round ended by {ENDING_WORDS[result['ending']]}.",
        "reason": "The record does not name every card, so it cannot be scored in full.",
        "rows": [{"name": name, "score": score, "why": ""} for name, score in scores if score is not None],
        "mood": "even",
        "match": None,
    }
