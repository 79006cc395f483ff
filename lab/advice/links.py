"""Links that open a decision of a real round in the Advisor tab, with only what its seat knew.

A link lays out the position as the tab would. Its `seen` spells the log: a version, the deal, each seat's
turn, the seat to move, and a checksum. Its `before` has the match's earlier rounds. The sum covers those, the
rules and the position too, so a link that was cut short, or whose table was changed, never passes for the
round that it came from.
"""

import json
import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any
from urllib.parse import urlencode

from lab.advice.describing import BETWEEN_RIVALS, TOOK_TOP, spell_cards
from lab.advice.typed_position import FROM_STOCK
from sim.core.cards import NUMBERED, card_name, parse_card
from sim.core.moves import DRAW, EMPTY, PLACE, WITH_SLOT, Verb
from sim.games.registry import game_of
from sim.play.log import HIDDEN, EarlierRound, Event, Log, Standing, Step
from sim.play.round import Round
from sim.rules import Rules

VERSION = 2
"""Version 1 names a card where it left the deck, if it is ever shown. This names it where it is shown."""
MOST_LISTED = 120
"""The cards that all rivals together may be said to have taken, or thrown. An address holds no more."""
LONGEST = 4000
_VERBS: dict[str, Verb] = {"s": "stock", "t": "take", "k": "knock", "e": "end", "d": "discard"}
_VERBS |= {"w": "swap", "o": "toss", "f": "flip", "p": "pass"}
_LETTERS = {verb: letter for letter, verb in _VERBS.items()}
# Nothing parts a slot from a card, or one card from the next, so none may begin as another does.
_SLOTS = "123456789XYZ"
_BLANKS = {"x": HIDDEN, "e": EMPTY}
_CARD = "(?:JK|(?:10|[2-9JQKA])[CDHS]|N[0-9A-F])"
_MOVE = re.compile(rf"([a-z])((?<=[wf])[{_SLOTS}])?({_CARD})?")


def advisor_link(position: Round, against: Sequence[str], seed: int = 0) -> str:
    """The address, from its `?` on, at which the tab gives the advice for the seat to move.

    `against` names the rivals from its left. For a round with a standing, the advice is thorough.
    """
    rules, log = position.rules, position.log.as_seen_by(position.seat)
    address: dict[str, Any] = {"tab": "advisor", "rules": rules.preset, "players": position.players}
    for name, value in rules.changes().items():
        by_rank = isinstance(value, dict)
        address[name] = ",".join(map("{}:{}".format, value, value.values())) if by_rank else value
    address |= {"seed": seed, "rivals": " ".join(against if len(set(against)) > 1 else against[:1])}
    if standing := position.standing:
        from_me = [*standing[position.seat :], *standing[: position.seat]]
        address[f"advice_{game_of(rules).standing_name}"] = " ".join(map(str, from_me))
        address |= {"rounds_left": position.rounds_left} if rules.set_rounds else {}
    laid_out = _laid_out(position, log)
    address |= {parameter(rules, name): value for name, value in laid_out.items()}
    told, before = f"{VERSION}.{_spell_log(log)}", _spell_earlier(log.earlier)
    checksum = _checksum(told + before, rules, log.players, position.seat, laid_out)
    address |= {"seen": f"{told}.{position.seat}.{checksum}"} | ({"before": before} if before else {})
    spelled = {
        name: str(value).lower() if isinstance(value, bool) else value for name, value in address.items()
    }
    return "?" + urlencode(spelled)


def as_linked(log: Log) -> Log:
    """Without any earliest rounds that a link has no room for, so that both get the same advice."""
    fitting = _spell_earlier(log.earlier)
    return replace(log, earlier=log.earlier[-1 - fitting.count("_") :] if fitting else ())


def parameter(rules: Rules, name: str) -> str:
    """What the address calls a part of the position."""
    return name if name in ("knocked", "tossed") else f"{rules.game}_{name}"


def read_seen(
    seen: str, before: str, rules: Rules, players: int, laid_out: Mapping[str, object]
) -> Log | None:
    """The log in a link, without its standing, or None if it is not whole or belongs to another table."""
    found = re.fullmatch(rf"([1-{VERSION}]\.(.*))\.([0-{players - 1}])\.(\w+)", seen[: LONGEST + 1])
    if not found or found[4] != _checksum(found[1] + before, rules, players, me := int(found[3]), laid_out):
        return None
    try:
        log = replace(_read_log(found[2], rules), earlier=tuple(_read_earlier(before, rules))).as_seen_by(me)
    except (ValueError, LookupError):  # Anyone can work out a checksum.
        return None
    return log if log.players == players else None


def _run_together(cards: Iterable[int]) -> str:
    signs = {card: sign for sign, card in _BLANKS.items()}
    return "".join(signs.get(card) or _spell_card(card) for card in cards)


def _spell_card(card: int) -> str:
    return f"N{card - NUMBERED:X}" if card >= NUMBERED else card_name(card)


def _read_card(spelled: str) -> int:
    return NUMBERED + int(spelled[1], 16) if spelled.startswith("N") else parse_card(spelled)


def _read_run(cards: str) -> list[int]:
    return [_BLANKS.get(each) or _read_card(each) for each in re.findall(f"{_CARD}|.", cards)]


def _spell_log(log: Log) -> str:
    turns = ("".join(map(_spell, events)) for _, events in groupby(log.events, lambda event: event.seat))
    return ".".join([_run_together(log.dealt), *turns])


def _spell(event: Event) -> str:
    card = event.thrown if event.decision == PLACE else HIDDEN if event.verb == "take" else event.card
    slot = _SLOTS[event.slot or 0] * (event.verb in WITH_SLOT)
    return _LETTERS[event.move.verb] + slot + _run_together([card] * (card >= 0))


def _read_log(spelled: str, rules: Rules) -> Log:
    deal, *turns = spelled.split(".")
    log = Log.of_deal(rules, _read_run(deal))
    return log.after(
        Step(
            turn % log.players,
            _VERBS[verb],
            _SLOTS.index(slot) if slot else None,
            _read_card(card) if card else HIDDEN,
        )
        for turn, moves in enumerate(turns)
        for verb, slot, card in _MOVE.findall(moves)
    )


def _spell_earlier(rounds: Sequence[EarlierRound]) -> str:
    """As many of the latest as fit, each with its seats, standing and log, and the hands that it showed."""
    spelled = []
    for log, seats in reversed(rounds):
        by_seat, left = log.standing or ((), 0)
        standing = ".".join(map(str, (left, *by_seat)))
        hands = ".".join(map(_run_together, log.hands))
        spelled.append("~".join(["".join(map(str, seats)), standing, _spell_log(log), hands]))
    ends = accumulate(len(each) + 1 for each in spelled)
    return "_".join(reversed([each for each, end in zip(spelled, ends, strict=True) if end <= LONGEST]))


def _read_earlier(before: str, rules: Rules) -> Iterator[EarlierRound]:
    for spelled in filter(None, before[:LONGEST].split("_")):
        seats, standing, told, hands = spelled.split("~")
        left, *by_seat = map(int, standing.split("."))
        shown = tuple(tuple(_read_run(hand)) for hand in hands.split("."))
        log = replace(_read_log(told, rules), hands=shown, over=True)
        yield EarlierRound(
            replace(log, standing=Standing(tuple(by_seat), left) if by_seat else None), tuple(map(int, seats))
        )


def _checksum(told: str, rules: Rules, players: int, seat: int, laid_out: Mapping[str, object]) -> str:
    given = {name: value for name, value in laid_out.items() if value}
    whole = json.dumps([told, rules.to_json(), players, seat, given], sort_keys=True)
    return f"{zlib.crc32(whole.encode()):08x}"


def _laid_out(position: Round, log: Log) -> dict[str, Any]:
    """The position as its seat would describe it."""
    players, me = log.players, position.seat
    rivals = [(me + place) % players for place in range(1, players)]
    found: dict[str, Any] = {"hand": spell_cards(log.hands[me])}
    found |= {"top": position.drawn if position.taken else position.top, "turn": max(position.turn, 1)}
    if position.drawn:
        found["drawn"] = TOOK_TOP if position.taken else position.drawn
    if position.phase == "flip" and position.turns:
        found["tossed"] = True
    if log.game.face_up:
        if under_the_top := log.pile if position.taken else log.pile[:-1]:
            found["discards"] = spell_cards(under_the_top)
        return found | {
            f"rival{number}": spell_cards(log.hands[seat]) for number, seat in enumerate(rivals, 1)
        }
    if position.knocker is not None:
        found["knocked"] = (me - position.knocker) % players
    draws = [event for event in log.events if event.decision == DRAW and event.verb in ("stock", "take")]
    took = [(event.seat, event.card if event.verb == "take" else FROM_STOCK) for event in draws]
    threw = [(event.seat, event.thrown) for event in log.events if event.decision == PLACE]
    for name, cards in (("took", took), ("threw", threw)):
        by_rival = ([card for seat, card in cards if seat == rival] for rival in rivals)
        lists = [spell_cards(each[-(MOST_LISTED // len(rivals)) :]) for each in by_rival]
        if any(lists):
            found[name] = BETWEEN_RIVALS.join(lists)
    return found
