"""A finished round explained: who lost what, and why."""

from collections.abc import Sequence
from typing import Any

from lab.play.history import History
from lab.play.scoring import SUIT_WORDS, best_suit, is_four_alike, paired_slots
from lab.play.words import counted, figure, listed
from sim.core.moves import TURN_LIMIT
from sim.games.golf.rules import GolfRules
from sim.games.scat.rules import ScatRules
from sim.play.round import Round, score


def showdown(history: History, names: Sequence[str], seat: int | None) -> dict[str, Any]:
    """`names` are by seat; `seat` is whose mood the sound follows."""
    played, rules, result = history.round, history.round.rules, history.round.result()
    costs = result.get("lives_lost", result["scores"])
    if isinstance(rules, ScatRules):
        losers = [name for name, cost in zip(names, costs, strict=True) if cost]
        lost = "two lives" if max(costs) == 2 else "a life each" if len(losers) > 1 else "a life"
        headline = f"{listed(losers)} lost {lost}." if losers else "Nobody lost a life."
        reasons = [_scat_reason(played, rules, each, hand) for each, hand in enumerate(history.hands)]
    else:
        winners = [name for name, cost in zip(names, costs, strict=True) if cost == min(costs)]
        deed = "shared" if len(winners) > 1 else "won"
        headline = f"{listed(winners)} {deed} the round with {figure(min(costs))}."
        reasons = [_golf_reason(played, rules, each, hand) for each, hand in enumerate(history.hands)]
    mood = (
        "even" if seat is None or min(costs) == max(costs) else "win" if costs[seat] == min(costs) else "lose"
    )
    return {
        "headline": headline,
        "reason": _ending(played, names),
        "rows": [
            {"name": name, "score": total, "why": why, "lost": rules.game == "scat" and cost > 0}
            for name, total, why, cost in zip(names, result["scores"], reasons, costs, strict=True)
        ],
        "mood": mood,
        "match": None,
    }


def _ending(played: Round, names: Sequence[str]) -> str:
    result = played.result()
    if result["ending"] == "thirty_one":
        holders = [name for name, total in zip(names, result["scores"], strict=True) if total == 31]
        deed = "made 31" if played.moves else "had 31 at the deal"
        return f"{listed(holders)} {deed}, which ends the round at once."
    if result["ending"] == "stock":
        return f"The stock ran out, and {names[played.movers[-1]]} ended the round."
    if played.knocker is None:
        return f"Nobody ended the round in {TURN_LIMIT} turns, so it is scored as it stands."
    return f"{names[played.knocker]} " + (
        "knocked." if result["ending"] == "knock" else "turned up all six cards."
    )


def _scat_reason(played: Round, rules: ScatRules, seat: int, hand: Sequence[str]) -> str:
    result = played.result()
    scores, lost = result["scores"], result["lives_lost"][seat]
    suit = best_suit(rules, hand)[1]
    shared = scores.count(min(scores)) > 1
    if result["ending"] == "thirty_one":
        why = "Short of 31" if lost else "Thirty-one"
    elif scores[seat] > min(scores):
        why = "Not the lowest"
    elif seat == played.knocker:
        why = "Knocked and tied for lowest" if shared else "Knocked and was lowest alone"
    else:
        why = "Tied for lowest" if shared else "Lowest"
    made = f"in {SUIT_WORDS[suit]}" if suit else "for three of a kind"
    return f"{made}. {why}: " + (f"{counted(lost, 'life', 'lives')} lost." if lost else "safe.")


def _golf_reason(played: Round, rules: GolfRules, seat: int, hand: Sequence[str]) -> str:
    paired = len(paired_slots(rules, hand))
    if is_four_alike(rules, hand):
        why = "with four alike."
    else:
        why = f"with {paired} cards paired." if paired else "with no pair."
    return f"{why} {penalty_words(played, seat)}".strip()


def penalty_words(played: Round, seat: int) -> str:
    """Why a seat's score is not that of its cards; nothing if it is."""
    cards = score(played.rules, played.hands[seat])
    penalty = played.result()["scores"][seat] - cards
    if not penalty:
        return ""
    return (
        f"That is {figure(cards)} for the cards and {figure(penalty)} for ending the round and being beaten."
    )
