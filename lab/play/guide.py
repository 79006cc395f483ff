"""The Help and Scoring dialogs, written for the rules in use."""

from functools import lru_cache
from typing import Any

from lab.play.scoring import SUIT_WORDS, best_suit, card_marks, is_four_alike
from lab.play.words import counted, figure
from sim.core.cards import RANK_NAMES
from sim.games.golf.rules import GolfRules
from sim.games.scat.rules import ScatRules
from sim.play.round import score
from sim.rules import Rules

_EXAMPLES = {
    "scat": ["KS 6S 9D", "4C 5C AD", "8C 8D 8H", "AH QH 10H"],
    "golf4": ["9C 9D KS 4H", "9C 4H KS 9D", "5C 5D 5H 5S"],
    "golf6": ["7D KC QH 7S AH 2C", "8C 8D 3S 4H 6C 3D"],
}
_RANK_WORDS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king", "JK": "joker"}


@lru_cache(maxsize=64)
def guide(rules: Rules) -> dict[str, Any]:
    if isinstance(rules, ScatRules):
        play, scoring = _scat_play(rules), _scat_scoring(rules)
    else:
        play, scoring = _golf_play(rules), _golf_scoring(rules)
    return {
        "play": [line for line in play if line],
        "scoring": [line for line in scoring if line],
        "examples": [_example(rules, cards.split()) for cards in _EXAMPLES[rules.game]],
    }


def _example(rules: Rules, cards: list[str]) -> dict[str, Any]:
    total = figure(score(rules, cards))
    if isinstance(rules, ScatRules):
        suit = best_suit(rules, cards)[1]
        text = f"{total} in {SUIT_WORDS[suit]}" if suit else f"{total} for three of a kind"
    elif is_four_alike(rules, cards):
        text = f"{total} for four alike"
    else:
        text = " + ".join(figure(marks["points"]) for marks in card_marks(rules, cards)) + f" = {total}"
    return {"cards": cards, "text": text}


def _scat_play(rules: ScatRules) -> list[str]:
    return [
        "You hold three cards. Gather as many points as you can in a single suit; 31 is the most.",
        "On your turn, draw from the stock or take the top discard, then discard one card. "
        "You cannot throw back the card you took.",
        "Or knock instead of drawing. The others get one more turn each, and then all hands are shown.",
        f"You need at least {rules.min_knock} to knock." if rules.min_knock else "",
        "" if rules.first_turn_knock else "You cannot knock on your first turn.",
        "A hand of 31 declares itself and stops the round.",
        "Once the stock is empty, End round brings the showdown. After a knock it just keeps your hand."
        if rules.empty_stock == "showdown"
        else "An empty stock is refilled by shuffling the pile.",
    ]


def _scat_scoring(rules: ScatRules) -> list[str]:
    alone = counted(rules.failed_knock_lives, "life", "lives")
    tied = "is safe" if rules.tied_knocker == "safe" else "loses one like the others"
    return [
        "Add up the cards of your best suit. An ace is 11, a picture card 10, and any other its number.",
        f"Three of a kind is worth {figure(rules.three_of_a_kind)}." if rules.three_of_a_kind else "",
        "The lowest hand at the showdown costs a life, for each player who has it.",
        f"A knocker who is lowest alone loses {alone}. A knocker who ties for lowest {tied}.",
        "When somebody has 31, each player without it loses a life.",
        f"You start with {counted(rules.lives, 'life', 'lives')}. "
        + (
            "With none left you are on the county: still playing, but the next loss puts you out."
            if rules.county
            else "With none left you are out."
        ),
        "The match goes to the last player left. If a round would put out everyone, they all play on.",
    ]


def _golf_play(rules: GolfRules) -> list[str]:
    turn = [
        "On your turn, draw from the stock or take the top discard. Then pick one of your cards to replace; "
        "it goes on the pile, and you may not look at it first.",
        "Or discard the card you drew."
        + ("" if rules.toss_taken else " One taken from the pile has to be kept.")
        + (" You then turn up a face-down card." if rules.flip_after_toss else ""),
    ]
    if rules.game == "golf4":
        return [
            "You have four cards, face down, and want them to total as little as possible.",
            "You see the two nearest once, at the start. New cards go in face down, so remember them, "
            "or switch on Memory aid.",
            *turn,
            "When you think you are lowest, knock instead of drawing. The others get one more turn each.",
        ]
    return [
        "You have six cards, face down, and want them to total as little as possible.",
        f"Start by turning up {counted(rules.opening_flips, 'card')}." if rules.opening_flips else "",
        *turn,
        "New cards go in face up. When all six of somebody’s cards are up, "
        + ("the others get one more turn each." if rules.last_turn else "the round stops there and then."),
    ]


def _golf_scoring(rules: GolfRules) -> list[str]:
    special = [
        f"{_RANK_WORDS.get(rank, rank)} = {figure(points)}"
        for rank, points in zip(RANK_NAMES, rules.points, strict=True)
        if rank != str(points) and (rank != "JK" or rules.jokers)
    ]
    where = (
        "side by side or one above the other" if rules.pairs == "rows_and_columns" else "in the same column"
    )
    kept = (
        " Cards below zero keep their value."
        if rules.negative_pairs == "kept"
        else " That goes for minus cards too."
    )
    return [
        f"Points: {', '.join(special)}. Any other card counts its number.",
        "Pairs count for nothing special."
        if rules.pairs == "none"
        else f"Two cards of one rank {where} are a pair, and both score 0.{kept}",
        "" if rules.four_alike is None else f"Four of one rank score {figure(rules.four_alike)} together.",
        f"Ending the round costs {rules.failed_knock_points} more if somebody else scores less."
        if rules.failed_knock_points
        else "",
        f"The lowest total after {counted(rules.rounds, 'round')} wins the match.",
    ]
