"""Scat at the card table."""

from collections.abc import Sequence
from itertools import combinations, compress
from typing import Any

from lab.play.screen.presenter import Look, Sight, slots_in_order
from lab.play.screen.words import figure
from sim.core.amounts import counted, listed
from sim.core.cards import JOKER, card_name
from sim.games.scat.rules import ScatRules
from sim.play.match import MatchSoFar
from sim.play.notation import UNSEEN, names_of
from sim.play.round import Round, score

_COURT_POINTS = {"J": 10, "Q": 10, "K": 10, "A": 11}
_SUITS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}


def look(rules: ScatRules) -> Look:
    aim = "Gather 31 in one suit, or knock when you think you are ahead."
    examples = ["KS 6S 9D", "4C 5C AD", "8C 8D 8H", "AH QH 10H"]
    may_end = rules.empty_stock == "showdown"
    return Look(aim, ["AH", "KH", "10H"], examples, close_call=(0.04, 0.35), may_end=may_end)


def how_to_play(rules: ScatRules) -> list[str]:
    return [
        "You hold three cards. Gather as many points as you can in a single suit; 31 is the most.",
        "On your turn, draw from the stock or take the top discard, then discard one card. "
        f"You {'may' if rules.discard_taken else 'cannot'} throw back the card you took.",
        "Or knock instead of drawing. The others get one more turn each, and then all hands are shown.",
        f"You need at least {rules.min_knock} to knock." if rules.min_knock else "",
        "" if rules.first_turn_knock else "You cannot knock on your first turn.",
        "A hand of 31 declares itself and stops the round.",
        "Once the stock is empty, End round brings the showdown. After a knock it just keeps your hand."
        if rules.empty_stock == "showdown"
        else "An empty stock is refilled by shuffling the pile.",
    ]


def how_to_score(rules: ScatRules) -> list[str]:
    alone = counted(rules.failed_knock_lives, "life", "lives")
    ties_lose = rules.tied_lowest == "lose"
    tied = "loses one like the others" if ties_lose and rules.tied_knocker == "loses" else "is safe"
    others = f"A knocker who ties for lowest {tied}."
    if rules.knocker_needs == "highest":
        others = "Any other knocker whom somebody outscores loses one, even if not lowest."
        others += f" If all hands are equal, the knocker {tied}."
    return [
        "Add up the cards of your best suit. An ace is 11, a picture card 10, and any other its number.",
        f"Three of a kind is worth {figure(rules.three_of_a_kind)}." if rules.three_of_a_kind else "",
        "The lowest hand at the showdown costs a life, "
        + ("for each player who has it." if ties_lose else "unless two or more players share it."),
        f"A knocker who is lowest alone loses {alone}. {others}",
        "When somebody has 31, each player without it loses a life.",
        f"You start with {counted(rules.lives, 'life', 'lives')}. "
        + (
            "With none left you are on the county: still playing, but the next loss puts you out."
            if rules.county
            else "With none left you are out."
        ),
        "The match goes to the last player left. If a round would put out everyone, they all play on.",
    ]


def _best_suit(rules: ScatRules, cards: Sequence[str]) -> tuple[float, str | None]:
    """A hand's score and the suit that makes it; no suit if three of a kind does."""
    total = score(rules, list(cards))
    for suit in _SUITS:
        if sum(_COURT_POINTS.get(card[:-1]) or int(card[:-1]) for card in cards if card[-1] == suit) == total:
            return total, suit
    return total, None


def _made(rules: ScatRules, cards: Sequence[str]) -> str:
    suit = _best_suit(rules, cards)[1]
    return f"in {_SUITS[suit]}" if suit else "for three of a kind"


def worked_score(rules: ScatRules, cards: Sequence[str]) -> str:
    return f"{figure(score(rules, cards))} {_made(rules, cards)}"


def hand(rules: ScatRules, played: Round, seat: int, sight: Sight) -> dict[str, Any]:
    log = played.log
    by_slot = [*log.hands[seat], *([log.events[-1].card] if played.drawn and played.seat == seat else [])]
    held = names_of(by_slot[slot] for slot in slots_in_order(log, seat, len(log.events))[: len(by_slot)])
    visible = sight.all_open or played.over or seat == sight.seat
    cards: list[dict[str, Any]] = [{"card": card if visible and card != UNSEEN else None} for card in held]
    kept = list(combinations(held, rules.hand_size))
    if len(held) > rules.hand_size:
        cards[-1] |= {"card": played.drawn, "taken": True} if played.taken else {"drawn": visible}
        if played.taken and not rules.discard_taken:
            del kept[0]
    if not visible or UNSEEN in held:
        if sight.memory_aid and not visible:
            # From the left, as their true places would tell which other cards were kept.
            for place, card in enumerate(sorted(compress(played.hands[seat], played.shown[seat]))):
                cards[place] = {"card": card, "remembered": True}
        return {"cards": cards}
    # With four cards in hand, the best that a legal discard can leave.
    total, suit = max((_best_suit(rules, three) for three in kept), key=lambda found: found[0])
    if played.over:
        cards = [{"card": card, "counts": suit in (None, card[-1])} for card in held]
    return {"cards": cards, "score": total, "suit": suit}


def outlook(rules: ScatRules, position: Round) -> str:
    """What the mover has, and what a draw from the stock may bring."""
    held, seen = position.hands[position.seat], {*position.pile, *position.hands[position.seat]}
    for cards, shown in zip(position.hands, position.shown, strict=True):
        seen.update(compress(cards, shown))
    unseen = [card for card in map(card_name, range(JOKER)) if card not in seen]
    now = score(rules, held)
    after = [max(score(rules, [*pair, card]) for pair in combinations(held, 2)) for card in unseen]
    raising, winning = sum(total > now for total in after), after.count(31)
    words = f"You have {figure(now)}. Of the {len(unseen)} cards unseen, {raising or 'none'} would raise it"
    at_stake = ", which costs every rival a life" * (position.players > 2)
    return f"{words}, {winning} to 31{at_stake}." if winning else f"{words}."


def headline(played: Round, names: Sequence[str]) -> str:
    lives = played.result()["lives_lost"]
    losers = [name for name, lost in zip(names, lives, strict=True) if lost]
    lost = "two lives" if max(lives) == 2 else "a life each" if len(losers) > 1 else "a life"
    return f"{listed(losers)} lost {lost}." if losers else "Nobody lost a life."


def ending(played: Round, names: Sequence[str]) -> str:
    result = played.result()
    if result["ending"] == "thirty_one":
        holders = [name for name, total in zip(names, result["scores"], strict=True) if total == 31]
        deed = "made 31" if played.moves else "had 31 at the deal"
        return f"{listed(holders)} {deed}, which ends the round at once."
    if played.knocker is None:
        return f"The stock ran out, and {names[played.movers[-1]]} ended the round."
    return f"{names[played.knocker]} knocked."


def verdict(rules: ScatRules, played: Round, seat: int) -> dict[str, Any]:
    result = played.result()
    scores, lost = result["scores"], result["lives_lost"][seat]
    shared = scores.count(min(scores)) > 1
    outscored = rules.knocker_needs == "highest" and seat == played.knocker and scores[seat] < max(scores)
    if result["ending"] == "thirty_one":
        why = "Short of 31" if lost else "Thirty-one"
    elif outscored and (shared or scores[seat] > min(scores)):
        why = "Knocked and was not highest"
    elif scores[seat] > min(scores):
        why = "Not the lowest"
    elif seat == played.knocker:
        why = "Knocked and tied for lowest" if shared else "Knocked and was lowest alone"
    else:
        why = "Tied for lowest" if shared else "Lowest"
    fate = f"{counted(lost, 'life', 'lives')} lost" if lost else "safe"
    return {"why": f"{_made(rules, played.hands[seat])}. {why}: {fate}.", "lost": lost > 0}


def scorecard(rules: ScatRules, match: MatchSoFar) -> dict[str, Any]:
    players, before = [], match.standing
    lost = dict(zip(match.seats, match.round.costs, strict=True)) if match.round.scored else {}
    for player, lives in enumerate(match.standing_after):
        out, news = player not in match.still_in, ""
        if out:
            news = "Out of the match."
        elif lives > before[player] - lost.get(player, 0):
            left = "is on the county" if rules.county else "keeps one life"
            news = f"Everyone would be out, so each {left} and plays on."
        elif lives == 0 and lost.get(player):
            news = "Now on the county."
        players.append({"lives": max(lives, 0), "county": lives == 0 and not out, "out": out, "news": news})
    return {"players": players, "lives": rules.lives}
