"""A finished round explained: who lost what, and why."""

from collections.abc import Sequence
from typing import Any

from lab.play.screen.presenter import presenter
from lab.play.screen.words import figure
from sim.core.amounts import listed
from sim.core.moves import TURN_LIMIT
from sim.games.registry import game_of
from sim.play.match import MatchSoFar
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


def match_news(match: MatchSoFar, names: Sequence[str]) -> str:
    """After a scored round: how near the target is, and who has earned the lead. `names` are by player."""
    rules, played, totals = match.rules, match.round, match.standing_after
    news = []
    if rules.target and match.over:
        reached = [name for name, total in zip(names, totals, strict=True) if total >= rules.target]
        ended = f"Nobody reached {rules.target} in {rules.rounds_in_match} rounds"
        if reached:
            ended = f"{listed(reached)} reached the target of {rules.target}"
        news.append(f"{ended}, so the match went to the lowest total, {figure(min(totals))}.")
    elif rules.target:
        news.append(f"The highest total is {figure(max(totals))}, and the match ends at {rules.target}.")
    if rules.finisher_leads and not match.over and played.knocker is not None:
        leader = names[match.seats[played.knocker]]
        news.append(f"{leader} will lead the next round, for {game_of(rules).end_gerund}.")
    return " ".join(news)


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
