"""Records: one round as its cards and moves, which replays with no random number generator."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from sim.core.cards import parse_card
from sim.core.errors import InputError, quoted, unknown
from sim.core.moves import WITH_CARD, WITH_SLOT, Move, Verb
from sim.formats import parsing, text
from sim.games.registry import GAMES, game_of
from sim.play.log import HIDDEN
from sim.play.notation import RECORD_FORMAT, UNSEEN, cards_in, names_of
from sim.play.noted_round import NotedRound
from sim.play.round import Round
from sim.rules import Rules, rules_from_json

MAX_ENTRIES = 1000
"""Of cards or of moves. The longest round has fewer."""
_MOST_SLOTS = max(game.rules.hand_size for game in GAMES.values())
_TRIES = 1000  # for stand-ins that neither end the round early nor fall short of a knock

_KEYS = ("format", "rules", "players", "cards", "moves", "result", "context")
_RESULT_KEYS = ("scores", "lives_lost", "ending", "turns")
_CONTEXT_NAMES = ("names", "strategies")
_CONTEXT_STANDINGS = {"lives": (0, 9), "totals": (-10_000, 10_000)}
_CONTEXT_NUMBERS = {
    "round": 10_000,
    "rounds_left": 98,
    "seed": 2**64 - 1,
    "deal": 2**64 - 1,
    "match": 2**64 - 1,
}


@dataclass(frozen=True)
class Record:
    """A record in its standard spelling. Whether its moves are legal shows only in `replay`."""

    rules: Rules
    players: int
    cards: tuple[str, ...]
    moves: tuple[Move, ...]
    result: dict[str, Any] | None
    context: dict[str, Any]


def read_move(move: object) -> Move:
    """A move in its standard spelling: `Discard t♣` is `discard 10C`."""
    spelled, verbs = parsing.word(move), get_args(Verb)
    found = re.fullmatch(rf"({'|'.join(verbs)})(.*)", spelled)
    if not found:
        raise unknown("move", spelled.partition(" ")[0], verbs)
    verb, rest = verbs[verbs.index(found[1])], found[2].strip()
    if verb in WITH_CARD:
        return Move(verb, card=parse_card(rest))
    if verb in WITH_SLOT:
        return Move(verb, parsing.whole_number(rest, "The slot", 1, _MOST_SLOTS) - 1)
    if rest:
        raise InputError(f"{quoted(move)} is not a move. Write just {verb!r}.")
    return Move(verb)


def parse_record(stored: object) -> Record:
    """Check the form of a record that came from JSON."""
    # The version comes first: a newer format may well have keys that this release does not know.
    fields = parsing.mapping(stored, "A record")
    parsing.check_format(fields.get("format", RECORD_FORMAT), RECORD_FORMAT, "record")
    parsing.mapping(fields, "A record", _KEYS)
    for key in ("rules", "cards", "moves"):
        if key not in fields:
            raise InputError(f"The record has no {key!r}. It needs rules, cards and moves.")
    rules = rules_from_json(fields["rules"])
    players = rules.check_players(fields.get("players", 2))
    cards, moves = _read_cards(fields["cards"], rules), _read_moves(fields["moves"])
    with text.located("result"):
        result = _read_result(fields.get("result"))
    with text.located("context"):
        context = _read_context(fields.get("context"), rules, players)
    return Record(rules, players, cards, moves, result, context)


def read_records(data: bytes | str) -> Iterator[tuple[str, Record]]:
    """Each record in a text of one record, JSON Lines or a JSON list, with its place, such as `line 3`."""
    text.check_size(len(data), text.MAX_JSON_BYTES)
    empty = True
    for place, stored in text.json_records(text.decode(data)):
        with text.located(place):
            record = parse_record(stored)
        empty = False
        yield place, record
    if empty:
        raise InputError("There is no record here. `knocklab sample` writes some.")


def replay(record: Record | Mapping[str, Any]) -> Round:
    """Play a record's moves, and refuse an illegal move, an impossible card or a wrong result.

    What depends on a card that the record gives as `?` is taken on trust.
    """
    if not isinstance(record, Record):
        record = parse_record(record)
    context = record.context
    match = {
        "standing": context.get("lives", context.get("totals")),
        "rounds_left": context.get("rounds_left", 0),
        "number": max(context.get("round", 1) - 1, 0),
    }
    if UNSEEN in record.cards:
        played: Round = _with_stand_ins(record, match)
    else:
        played = Round(record.rules, record.players, cards=list(record.cards), **match)
        _play(played, record.moves)
    if record.result is not None:
        _check_result(record.result, played.result(), any(UNSEEN in hand for hand in played.hands))
    return played


def seats_before(record: Record, last: Record, played: Round | None = None) -> list[int] | None:
    """For each seat of a record, its player's seat in `last`, if that is the match's round before.

    Records without round numbers follow on if their names and standings do. `played` is `last` replayed.
    """
    now, then, standing = record.context, last.context, game_of(record.rules).standing_name
    numbered = "round" in now and "round" in then
    if record.rules != last.rules or any(now.get(key) != then.get(key) for key in ("seed", "match")):
        return None
    if now["round"] != then["round"] + 1 if numbered else not now.keys() & {"names", standing}:
        return None
    names, before = now.get("names"), then.get("names")
    if names and before and len(set(before)) == len(before):
        seats = [before.index(name) for name in dict.fromkeys(names) if name in before]
    elif numbered or standing in now:
        seats = _seats_after(played := played or replay(last))
    else:
        return None
    if len(seats) != record.players:
        return None
    return seats if numbered or _follows_on(record, seats, played or replay(last)) else None


def _follows_on(record: Record, seats: list[int], last: Round) -> bool:
    """Whether the lead has passed as it should, and any standing is what the last round left."""
    standing = record.context.get(game_of(record.rules).standing_name)
    after = [last.match_after()[seat][0] for seat in seats] if last.scored and last.standing else standing
    passed = seats == sorted(seats, key=lambda seat: (seat - _leader_after(last)) % last.players)
    return last.over and passed and standing in (None, after)


def _leader_after(last: Round) -> int:
    return last.knocker if last.rules.finisher_leads and last.knocker is not None else 1


def _seats_after(last: Round) -> list[int]:
    """Nobody leaves a match for points, so its next seats need no totals, which a record may not tell."""
    if not (last.over and last.rules.rounds_in_match):
        return last.next_seats()
    return [(_leader_after(last) + seat) % last.players for seat in range(last.players)]


def replay_in_match(every: Sequence[Record]) -> Round:
    """The last of these records, following those just before it that belong to its match."""
    seatings: list[list[int]] = []
    while len(seatings) + 1 < len(every) and (
        seats := seats_before(every[-1 - len(seatings)], every[-2 - len(seatings)])
    ):
        seatings.append(seats)
    rounds = list(map(replay, every[-1 - len(seatings) :]))
    for last, played, seats in zip(rounds, rounds[1:], reversed(seatings), strict=False):
        played.follow(last, seats)
    return rounds[-1]


def _play(played: Round, moves: tuple[Move, ...]) -> None:
    for number, move in enumerate(moves, 1):
        with text.located(f"move {number}"):
            played.play(move)


def _with_stand_ins(record: Record, match: dict[str, Any]) -> NotedRound:
    cards = [HIDDEN if name == UNSEEN else record.rules.deck.read_one(name) for name in record.cards]
    for seed in range(_TRIES):
        played = NotedRound(record.rules, record.players, cards, record.moves, seed, **match)
        try:
            _play(played, record.moves)
        except InputError:
            knocking = record.moves[len(played.moves)].verb == "knock" and played.holds_stand_in(played.seat)
            if seed + 1 == _TRIES or not (knocking or _ended_by_stand_in(played)):
                raise
        else:
            if not _ended_by_stand_in(played):
                break
    return played


def _ended_by_stand_in(played: NotedRound) -> bool:
    holders = played.movers[-1:] or range(played.players)
    return played.result()["ending"] == "thirty_one" and any(map(played.holds_stand_in, holders))


def _entries(stored: object, name: str) -> list[Any]:
    if not isinstance(stored, list | tuple):
        raise InputError(f"{name} must be a list, not {quoted(stored)}.")
    if len(stored) > MAX_ENTRIES:
        raise InputError(f"{name} has {len(stored)} entries, over the limit of {MAX_ENTRIES}.")
    return list(stored)


def _read_cards(stored: object, rules: Rules) -> tuple[str, ...]:
    if isinstance(stored, str):
        with text.located("cards"):
            text.check_size(len(stored), text.MAX_TOML_BYTES)
            stored = names_of(cards_in(rules, stored, {UNSEEN: HIDDEN}))
    cards: list[int] = []
    for number, name in enumerate(_entries(stored, "cards"), 1):
        with text.located(f"card {number}"):
            unseen = isinstance(name, str) and name.strip() == UNSEEN
            cards.append(card := HIDDEN if unseen else rules.deck.read_one(name))
            # Only a reshuffle brings a card back, and that needs the whole deck to have gone.
            suspect = not unseen and cards.count(card) > rules.deck.copies[card]
            if suspect and (number <= rules.deck_size or not rules.reshuffles):
                rules.deck.check(card for card in cards if card != HIDDEN)
    return tuple(names_of(cards))


def _read_moves(stored: object) -> tuple[Move, ...]:
    moves = []
    for number, move in enumerate(_entries(stored, "moves"), 1):
        with text.located(f"move {number}"):
            moves.append(read_move(move))
    return tuple(moves)


def _read_result(stored: object) -> dict[str, Any] | None:
    if stored is None:
        return None
    result = parsing.mapping(stored, "It", _RESULT_KEYS)
    for key, value in result.items():
        if value is None:
            continue
        if key == "ending":
            result[key] = parsing.key_name(value)
        elif key == "turns":
            result[key] = parsing.whole_number(value, key, 0, MAX_ENTRIES)
        else:
            result[key] = [parsing.number(each) for each in _entries(value, key)]
            if result[key].count(None) > value.count(None):
                raise InputError(f"{key} must be a list of numbers, not {quoted(value)}.")
    return result


def _read_context(stored: object, rules: Rules, players: int) -> dict[str, Any]:
    standing = game_of(rules).standing_name
    valid = (*_CONTEXT_NAMES, standing, *_CONTEXT_NUMBERS)
    context = parsing.mapping({} if stored is None else stored, "It", valid)
    for key, value in context.items():
        if key in _CONTEXT_NUMBERS:
            context[key] = parsing.whole_number(value, key, 0, _CONTEXT_NUMBERS[key])
            continue
        by_seat = _entries(value, key)
        if len(by_seat) != players:
            raise InputError(f"{key} needs an entry for each of the {players} seats, not {len(by_seat)}.")
        if key == standing:
            context[key] = [parsing.whole_number(each, key, *_CONTEXT_STANDINGS[key]) for each in by_seat]
        elif not all(each is None or isinstance(each, str) for each in by_seat):
            raise InputError(f"{key} must be text for each seat, not {quoted(value)}.")
    return context


def _agrees(claimed: Any, actual: Any) -> bool:
    if isinstance(claimed, list) and isinstance(actual, list) and len(claimed) == len(actual):
        return all(true is None or said == true for said, true in zip(claimed, actual, strict=True))
    return bool(claimed == actual)


def _check_result(claimed: dict[str, Any], actual: dict[str, Any], unseen_cards: bool) -> None:
    if unseen_cards and claimed.get("ending") == "thirty_one":  # which a hand with ? in it may have made
        claimed = {key: claimed[key] for key in ("scores", "turns") if key in claimed}
    for key, value in claimed.items():
        if not _agrees(value, actual.get(key)):
            truth = json.dumps(actual[key]) if key in actual else "none"
            raise InputError(
                f"The result is wrong: it gives {key} as {json.dumps(value)[:100]}, "
                f"but the moves lead to {truth}. Correct the result or leave it out."
            )
