"""Links that open a decision of a real round in the Advisor tab, with only what its seat knew.

A link lays out the position as the tab would, and its `seen` spells the whole story: a version, the deal,
each seat's turn, and a checksum. The sum covers the rules and the position too, so a link that was cut
short, or whose table was changed, never passes for the round that it came from.
"""

import json
import re
import zlib
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any
from urllib.parse import urlencode

from lab.advice.describing import BETWEEN_RIVALS, TOOK_TOP, read_cards, spell_cards
from lab.advice.past import FROM_STOCK
from sim.core.cards import parse_card
from sim.games.registry import game_of
from sim.play.round import Round
from sim.play.story import HIDDEN, Step, Story, story_of
from sim.rules import Rules

VERSION = "1"
MOST_LISTED = 120
"""The cards that all rivals together may be said to have taken, or thrown. An address holds no more."""
_LONGEST = 4000
# By its letter in a link, each move and its phase.
_MOVES = {
    "s": ("stock", "draw"),
    "t": ("take", "draw"),
    "k": ("knock", "draw"),
    "e": ("end", "draw"),
    "d": ("discard", "place"),
    "w": ("swap", "place"),
    "o": ("toss", "place"),
    "f": ("flip", "flip"),
    "p": ("pass", "flip"),
}
_LETTERS = {verb: letter for letter, (verb, _) in _MOVES.items()}
_CARD = "(?:JK|(?:10|[2-9JQKA])[CDHS])"


def advisor_link(position: Round, against: str = "expert", seed: int = 0) -> str:
    """The address, from its `?` on, at which the tab gives what `advise_round` does for the seat to move.

    For a round with a standing it gives what `advise_thoroughly` does.
    """
    rules, story = position.rules, story_of(position)
    address: dict[str, Any] = {"tab": "advisor", "rules": rules.preset, "players": position.players}
    for name, value in rules.changes().items():
        by_rank = isinstance(value, dict)
        address[name] = ",".join(map("{}:{}".format, value, value.values())) if by_rank else value
    address |= {"seed": seed, "advice_against": against}
    if standing := position.standing:
        from_me = [*standing[story.seat :], *standing[: story.seat]]
        address[f"advice_{game_of(rules).standing_name}"] = " ".join(map(str, from_me))
        address |= {"rounds_left": position.rounds_left} if rules.rounds_in_match else {}
    laid_out = _laid_out(position, story)
    address |= {parameter(rules, name): value for name, value in laid_out.items()}
    turns = ("".join(map(_spell, steps)) for _, steps in groupby(story.steps, lambda step: step.seat))
    told = ".".join([VERSION, _run_together(story.dealt), *turns])
    address["seen"] = f"{told}.{position.seat}.{_checksum(told, rules, story.players, story.seat, laid_out)}"
    spelled = {
        name: str(value).lower() if isinstance(value, bool) else value for name, value in address.items()
    }
    return "?" + urlencode(spelled)


def parameter(rules: Rules, name: str) -> str:
    """What the address calls a part of the position."""
    return name if name in ("knocked", "tossed") else f"{rules.game}_{name}"


def read_seen(seen: str, rules: Rules, players: int, laid_out: Mapping[str, object]) -> Story | None:
    """The story in a link's `seen`, or None if that is not whole or belongs to another table."""
    slot = f"[1-{rules.hand_size}]"
    move = f"s{_CARD}?|d{_CARD}|[wf]{slot}|[tkeop]"
    deal = f"(?:{_CARD}|x){{{players * rules.hand_size + 1}}}"
    form = rf"({VERSION}\.({deal})((?:\.(?:{move})+)*))\.([0-{players - 1}])\.(\w+)"
    found = re.fullmatch(form, seen) if len(seen) <= _LONGEST else None
    if not found or found[5] != _checksum(found[1], rules, players, me := int(found[4]), laid_out):
        return None
    steps = []
    for number, turn in enumerate(found[3].split(".")[1:]):
        seat = number % players
        judged = seat != me and not game_of(rules).face_up
        for spelled in re.findall(move, turn):
            (verb, phase), rest = _MOVES[spelled[0]], spelled[1:]
            if verb == "discard":
                steps.append(Step(seat, phase, throws=parse_card(rest), judged=judged))
            elif verb == "stock":
                steps.append(Step(seat, phase, verb, parse_card(rest) if rest else HIDDEN, judged=judged))
            else:
                steps.append(Step(seat, phase, f"{verb} {rest}".strip(), judged=judged))
    dealt = read_cards(found[2].replace("x", "?"), "the deal", "?")
    return Story(rules, players, me, tuple(dealt), tuple(steps))


def _run_together(cards: Iterable[int]) -> str:
    return spell_cards(cards).replace(" ", "").replace("?", "x")


def _spell(step: Step) -> str:
    verb, _, slot = (step.move or "discard").partition(" ")
    card = step.card if step.throws is None else step.throws
    return _LETTERS[verb] + slot + spell_cards([card] * (card >= 0))


def _checksum(told: str, rules: Rules, players: int, seat: int, laid_out: Mapping[str, object]) -> str:
    given = {name: value for name, value in laid_out.items() if value}
    whole = json.dumps([told, rules.to_json(), players, seat, given], sort_keys=True)
    return f"{zlib.crc32(whole.encode()):08x}"


def _laid_out(position: Round, story: Story) -> dict[str, Any]:
    """The position as its seat would describe it."""
    rules, players, me = story.rules, story.players, story.seat
    rivals = [(me + place) % players for place in range(1, players)]

    def layout(seat: int) -> str:
        seen = (position.known if seat == me else position.shown)[seat]
        return " ".join(card if up else "?" for card, up in zip(position.hands[seat], seen, strict=True))

    found: dict[str, Any] = {"hand": layout(me), "top": position.drawn if position.taken else position.top}
    found["turn"] = max(position.turns + (position.phase == "draw"), 1)
    if position.drawn:
        found["drawn"] = TOOK_TOP if position.taken else position.drawn
    if position.phase == "flip" and position.turns:
        found["tossed"] = True
    if game_of(rules).face_up:
        return found | {f"rival{number}": layout(seat) for number, seat in enumerate(rivals, 1)}
    if position.knocker is not None:
        found["knocked"] = (me - position.knocker) % players
    for name, by_seat in zip(("took", "threw"), _takes_and_throws(story), strict=True):
        lists = [spell_cards(by_seat[seat][-(MOST_LISTED // len(rivals)) :]) for seat in rivals]
        if any(lists):
            found[name] = BETWEEN_RIVALS.join(lists)
    return found


def _takes_and_throws(story: Story) -> tuple[list[list[int]], list[list[int]]]:
    """Each by seat, with an entry for every turn on which that seat drew."""
    seats = range(story.players)
    hands = [list(story.dealt[seat : -1 : story.players]) for seat in seats]
    takes, throws = [list[int]() for _ in seats], [list[int]() for _ in seats]
    top = drawn = story.dealt[-1]
    for step in story.steps:
        verb, _, slot = (step.move or "").partition(" ")
        if verb in ("stock", "take"):
            drawn = top if verb == "take" else step.card
            takes[step.seat].append(top if verb == "take" else FROM_STOCK)
        elif step.phase == "place":
            top = drawn if step.throws is None else step.throws
            if slot:
                top, hands[step.seat][int(slot) - 1] = hands[step.seat][int(slot) - 1], drawn
            throws[step.seat].append(top)
    return takes, throws
