"""Golf at the card table."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any

from lab.games.golf.scoring_words import bonus_rule, leader_rule, match_rule, penalty_rule
from lab.games.golf.scoring_words import how_to_score as how_to_score
from lab.games.golf.table_help import how_to_play as how_to_play
from lab.games.golf.table_help import look as look
from lab.play.screen.presenter import Sight
from lab.play.screen.words import figure, named_card
from sim.core.amounts import counted, listed
from sim.core.moves import EMPTY
from sim.games.golf.rules import GolfRules
from sim.games.golf.scoring import slot_points, wide_change
from sim.games.registry import game_of
from sim.play.match import MatchSoFar
from sim.play.notation import NO_CARD_LEFT, UNSEEN
from sim.play.round import Round


def _read(rules: GolfRules, names: Sequence[str]) -> list[int]:
    return [EMPTY if name == NO_CARD_LEFT else rules.deck.read_one(name) for name in names]


def _ranks(rules: GolfRules, names: Sequence[str]) -> tuple[int, ...]:
    return tuple(map(rules.deck.rank_of, _read(rules, names)))


def _four_alike(rules: GolfRules, ranks: Sequence[int]) -> list[int]:
    """The slots of the first two whole columns of one rank, where those have a score of their own."""
    width = rules.layout.columns
    for left, right in combinations(range(width), 2):
        slots = [left, right, left + width, right + width]
        if rules.four_alike is not None and len({ranks[slot] for slot in slots}) == 1:
            return slots
    return []


def _marks(rules: GolfRules, cards: Sequence[str]) -> list[dict[str, Any]]:
    """Each card with its points, and whether it is paired. Four alike have no points of their own."""
    ranks, pairing = _ranks(rules, cards), rules.pairing
    alone = tuple(0 if rank == EMPTY else rules.points[rank] for rank in ranks)
    alike = _four_alike(rules, ranks)
    return [
        {"card": card, "alike": slot in alike}
        if slot in alike or card == NO_CARD_LEFT
        else {
            "card": card,
            "points": int(slot_points(slot, ranks, alone, pairing)),
            # Were every card worth 1, the paired ones would be those that score nothing.
            "paired": not slot_points(slot, ranks, (1,) * len(cards), pairing),
        }
        for slot, card in enumerate(cards)
    ]


def _bonus(rules: GolfRules, cards: Sequence[str], marks: Sequence[dict[str, Any]]) -> float:
    """What a layout scores beyond its cards' own points."""
    return rules.score(_read(rules, cards)) - sum(int(each.get("points", 0)) for each in marks)


def worked_score(rules: GolfRules, cards: Sequence[str]) -> str:
    marks = _marks(rules, cards)
    points = [figure(each["points"]) for each in marks if "points" in each]
    bonus = _bonus(rules, cards, marks)
    if len(points) < len(cards):
        points.insert(0, f"{figure(bonus)} for four alike")
    elif bonus:
        points.append(f"a bonus of {figure(bonus)}")
    return f"{' + '.join(points)} = {figure(rules.score(_read(rules, cards)))}" if points[1:] else points[0]


def hand(rules: GolfRules, played: Round, seat: int, sight: Sight) -> dict[str, Any]:
    held = played.hands[seat]
    if played.over and UNSEEN not in held:
        return {"cards": _marks(rules, held), "score": played.result()["scores"][seat]}
    known = {slot for slot, seen in enumerate(played.known[seat]) if seen}
    face_up: set[int] = set()
    remembered: set[int] = set()
    if played.over:
        face_up = set(range(len(held)))
    elif game_of(rules).face_up:
        face_up = known
    elif sight.all_open:
        remembered = known
    elif seat == sight.seat:
        face_up = set(look(rules).peek) if sight.peeking else set()
        remembered = known - face_up if sight.memory_aid else set()
    elif sight.memory_aid:
        remembered = {slot for slot, shown in enumerate(played.shown[seat]) if shown}
    in_view = {slot for slot in face_up | remembered if held[slot] != UNSEEN}
    cards = [
        {"card": card, "remembered": slot in remembered} if slot in in_view else {"card": None}
        for slot, card in enumerate(held)
    ]
    return {"cards": cards}


def outlook(rules: GolfRules, position: Round) -> str:
    """What the mover has, and what a draw from the stock may bring."""
    view = position.view()
    held = f"Your cards come to {figure(view.estimate)}"
    if view.unknown:
        held += f", counting {'each' if view.unknown > 1 else 'the'} unseen one as {figure(view.guess)}"
    if position.drawn and view.unknown == 1:
        out = view.estimate + view.changes[position.known[position.seat].index(False)]
        return f"{held}; going out with {named_card(position.drawn)} makes it {figure(out)}."
    slots = [slot for slot, rank in enumerate(view.layout) if rank != EMPTY]
    lowering = sum(
        copies
        for rank, (copies, worth) in enumerate(zip(view.unseen, view.rank_points, strict=True))
        if any(wide_change(slot, rank, worth, view.layout, view.points, view) < 0 for slot in slots)
    )
    stock = f"the {sum(view.unseen)} cards that may be in the stock"
    return f"{held}. Of {stock}, {lowering or 'none'} would lower that."


def headline(played: Round, names: Sequence[str]) -> str:
    scores = played.result()["scores"]
    winners = [name for name, total in zip(names, scores, strict=True) if total == min(scores)]
    return (
        f"{listed(winners)} {'shared' if len(winners) > 1 else 'won'} the round with {figure(min(scores))}."
    )


def ending(played: Round, names: Sequence[str]) -> str:
    return f"{names[played.knocker or 0]} {game_of(played.rules).end_past}."


def verdict(rules: GolfRules, played: Round, seat: int) -> dict[str, Any]:
    cards = played.hands[seat]
    marks = _marks(rules, cards)
    paired, left = sum(each.get("paired", False) for each in marks), cards.count(NO_CARD_LEFT)
    match, matched = ("pair", "paired") if rules.layout.rows == 2 else ("match", "matched")
    feats = [f"{counted(left // rules.layout.rows, 'column')} cleared"] * bool(left)
    feats += [f"{paired} cards {matched}"] * bool(paired)
    if any(each.get("alike") for each in marks):
        feats = [f"four alike, worth {figure(rules.four_alike or 0)}"]
    elif rules.column_bonus and (bonus := _bonus(rules, cards, marks)):
        feats.append(f"a bonus of {figure(bonus)} for columns of one number")
    why = f"with {listed(feats or [f'no {match}'])}."
    if rules.pair_once and paired and 3 in Counter(_ranks(rules, cards)).values():
        why += " The third of that rank still counts."
    return {"why": why + _penalty(rules, played, seat), "lost": False}


def _penalty(rules: GolfRules, played: Round, seat: int) -> str:
    """Why a seat's score is not that of its cards; nothing if it is."""
    if seat != played.knocker or not penalty_rule(rules):
        return ""
    cards, totals = rules.score(played.log.hands[seat]), played.costs
    if (total := totals.pop(seat)) == cards:
        return ""
    changed = total - rules.failed_knock_points
    change = "doubled to" if rules.failed_knock == "double" else "raised to the table’s highest of"
    steps = [f"{change} {figure(changed)}"] if changed != cards else []
    steps += [f"plus {rules.failed_knock_points}"] if rules.failed_knock_points else []
    why = f"{game_of(rules).end_gerund} and {'only tying' if min(totals) == cards else 'being beaten'}"
    return f" That is {figure(cards)} for the cards, {', '.join(steps)} for {why}."


def scorecard(rules: GolfRules, match: MatchSoFar) -> dict[str, Any]:
    """A loaded match may begin in any round, and None stands for a score that it does not tell."""
    current = max(rules.rounds_in_match - match.round.rounds_left, match.number) - 1
    untold = current + 1 - match.number
    players: list[dict[str, Any]] = [
        {"total": total, "points": [None] * untold, "penalised": []} for total in match.standing_after
    ]
    for number, (seats, played) in enumerate(match.rounds, untold):
        for seat, points in enumerate(played.result()["scores"] if played.over else ()):
            players[seats[seat]]["points"].append(points)
            if seat == played.knocker and played.scored and _penalty(rules, played, seat):
                players[seats[seat]]["penalised"].append(number)
    star = "* " * any(player["penalised"] for player in players)
    terms = [star + penalty_rule(rules), bonus_rule(rules) * rules.column_bonus]
    terms += [match_rule(rules) * bool(rules.target), leader_rule(rules)]
    rounds = max(rules.set_rounds, current + 1)
    return {"players": players, "rounds": rounds, "current": current, "terms": list(filter(None, terms))}
