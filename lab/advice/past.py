"""The earlier turns of a described position, told as a story that leads to it.

The description leaves most of the past open. The story fills in the player's own turns in the plainest
way that ends with these cards, and leaves the rivals' turns to their strategy.
"""

from contextlib import nullcontext, suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import NamedTuple

from lab.advice.game_advice import positions_of
from lab.advice.question import TooEarly
from lab.advice.words import counted
from sim.core.cards import JOKER, card_name, check_cards
from sim.core.errors import InputError
from sim.formats.text import located
from sim.games.registry import game_of
from sim.play.story import CAST_OFF, HIDDEN, Step, Story
from sim.rules import Rules

FROM_STOCK = -3


class _UsedTwice(InputError):
    pass


class Trail(NamedTuple):
    """What one rival took and threw, each ending on their latest draw. With no `takes`, those are open."""

    takes: list[int] | None
    throws: list[int]


@dataclass
class Past:
    """A description, and what it settles about the earlier turns. `thrown[0]` started the pile.

    `knocked` and the keys of `trails` count rivals backwards: 1 is the player before this one.
    """

    rules: Rules
    players: int
    turn: int
    hands: dict[int, list[int]]
    top: int
    drawn: int | None
    took_top: bool
    knocked: int
    trails: dict[int, Trail]
    # Jokers look alike, so one is followed from hand to hand only if the deck has too few to do otherwise.
    follow_jokers: bool
    tossed: bool
    # A large table may show more cards than the stock held, so some were passed on by way of the pile.
    passed_on: bool = False
    thrown: dict[int, int] = field(default_factory=dict, init=False)
    draws: dict[int, str] = field(default_factory=dict, init=False)

    def turns_of(self, seat: int) -> list[int]:
        return [turn for turn in range(seat + 1, self.turn, self.players) if self.draws.get(turn) != "knock"]

    def before(self, turn: int) -> int:
        """The turn that left the top discard for this one."""
        return turn - 1 - (self.draws.get(turn - 1) == "knock")

    def follows(self, card: int) -> bool:
        return 0 <= card < JOKER or (card == JOKER and self.follow_jokers)

    def rival(self, ago: int) -> str:
        return "the rival" if self.players == 2 else f"rival {self.players - ago}"

    def throw(self, turn: int, card: int) -> None:
        """Later rivals are laid out first, so a card already there is one that the next of them took."""
        if self.thrown.setdefault(turn, card) != card:
            raise InputError(
                f"{self.rival((self.turn - turn) % self.players).capitalize()} threw {card_name(card)}, so "
                f"the next to draw cannot have taken {card_name(self.thrown[turn])}. "
                "Check what each rival took and threw on their latest turns."
            )


def tell(past: Past) -> Story:
    """A card that comes twice may have passed through the player's hand, which the description leaves out."""
    if past.players == 2 or past.rules.decks > 1:
        with suppress(_UsedTwice):
            return _story(replace(past), through_own_hand=False)
    return _story(past, through_own_hand=True)


def _story(past: Past, through_own_hand: bool) -> Story:
    rules, players, me = past.rules, past.players, (past.turn - 1) % past.players
    if past.knocked:
        _add_knock(past)
    if not past.tossed:
        past.throw(past.before(past.turn), past.top)
    for ago in past.trails:
        _check_rival_had_time(past, ago)
    for ago in past.trails:
        _add_rival(past, ago)
    if through_own_hand:
        _forget_own_takes(past)
    if past.passed_on:
        _pass_cards_on(past)
    plans = {}
    for seat, hand in past.hands.items():
        with located(f"Rival {(seat - me) % players}") if seat != me and players > 2 else nullcontext():
            plans[seat] = _plain_turns(past, seat, hand, seat == me)
    steps = [step for seat in sorted(plans) for step in plans[seat][1][0]]
    for turn in range(1, past.turn):
        seat = (turn - 1) % players
        steps += plans[seat][1][turn] if seat in plans else _rival_turn(past, seat, turn)
    if past.drawn is not None:
        steps.append(Step(me, "draw", "take") if past.took_top else Step(me, "draw", "stock", past.drawn))
    if past.tossed:
        steps += [Step(me, "draw", "stock", past.top), Step(me, "place", "toss")]
    places = product(range(rules.hand_size), range(players))
    dealt = [plans[seat][0][slot] if seat in plans else HIDDEN for slot, seat in places]
    kept = frozenset(card for takes, _ in past.trails.values() for card in takes or () if past.follows(card))
    story = Story(rules, players, me, (*dealt, past.thrown.get(0, HIDDEN)), tuple(steps), kept)
    _check_each_card_is_used_once(story, past)
    return story


def _add_knock(past: Past) -> None:
    if "knock" not in game_of(past.rules).verbs:
        raise InputError("Nobody knocks in this game. If a rival has gone out, give all of their cards.")
    if past.turn <= past.knocked:
        raise TooEarly("Nobody can have knocked before turn 1. Check the turn.")
    past.draws[past.turn - past.knocked] = "knock"


def _check_rival_had_time(past: Past, ago: int) -> None:
    (takes, throws), turns = past.trails[ago], past.turns_of((past.turn - 1 - ago) % past.players)
    if takes and game_of(past.rules).face_up:
        raise InputError("In this game, what the rival took is face up. Give it in their layout instead.")
    with_top = " (the top discard counts)" * (throws[-1:] == [past.top])
    for verb, cards, note in (("taken", takes or [], ""), ("thrown", throws, with_top)):
        if len(cards) > len(turns):
            raise TooEarly(
                f"By turn {past.turn} {past.rival(ago)} has drawn {counted(len(turns))}, so they cannot have "
                f"{verb} {counted(len(cards))}{note}. Check the turn."
            )


def _add_rival(past: Past, ago: int) -> None:
    """Lay a rival's takes and throws on their turns, the last of each on their latest turn."""
    (takes, throws), turns = past.trails[ago], past.turns_of((past.turn - 1 - ago) % past.players)
    tossing = positions_of(past.rules).may_toss_taken
    takes, throws = _last_visits(takes, throws, 1 if tossing else 2)
    for turn, card in zip(reversed(turns), reversed(throws), strict=False):
        if card != HIDDEN:
            past.throw(turn, card)
    if takes is None:
        return
    for turn, card in zip(turns, [FROM_STOCK] * (len(turns) - len(takes)) + takes, strict=True):
        if card != HIDDEN:
            past.draws[turn] = "stock" if card == FROM_STOCK else "take"
        if card >= 0:
            past.throw(past.before(turn), card)
            if past.thrown.get(turn) == card != JOKER and not tossing and past.rules.decks == 1:
                raise InputError(
                    f"{past.rival(ago).capitalize()} cannot take {card_name(card)} and throw it on the same "
                    "turn. If they took it earlier, add each draw from the stock since."
                )


def _last_visits(takes: list[int] | None, throws: list[int], away: int) -> tuple[list[int] | None, list[int]]:
    """Forget the past of a card that the rival threw and took back, `away` or more of their turns later."""
    takes, throws = takes and list(takes), list(throws)
    for back, card in enumerate(reversed(takes or ()), 1):
        if takes and 0 <= card < JOKER and card in throws[: 1 - back - away]:
            throws[:-back] = [HIDDEN if thrown == card else thrown for thrown in throws[:-back]]
            takes[:-back] = [HIDDEN if taken == card else taken for taken in takes[:-back]]
    return takes, throws


def _forget_own_takes(past: Past) -> None:
    """Forget the past of a card that went from the rival on the right, through the player, to the left."""
    for own in past.turns_of((past.turn - 1) % past.players):
        card = past.thrown.get(own, HIDDEN)
        # A lone rival cannot take a card twice without throwing it in between.
        if past.players == 2 and card not in map(past.thrown.get, range(own - 1, -1, -2)):
            continue
        if 0 <= card < JOKER:
            for turn in [turn for turn in range(own) if past.thrown.get(turn) == card]:
                del past.thrown[turn]
                if past.draws.get(turn + 1) == "take":
                    del past.draws[turn + 1]


def _pass_cards_on(past: Past) -> None:
    """Let each player have taken from the pile the cards that they show, on their latest turns."""
    for seat, hand in past.hands.items():
        later = [card for card in hand if card != HIDDEN][positions_of(past.rules).seen_at_start :]
        for turn, card in zip(reversed(past.turns_of(seat)), filter(past.follows, later), strict=False):
            past.thrown.setdefault(turn - 1, card)


def _rival_turn(past: Past, seat: int, turn: int) -> list[Step]:
    draw = Step(seat, "draw", past.draws.get(turn), judged=True)
    place = Step(seat, "place", throws=past.thrown.get(turn), judged=True)
    return [draw] if draw.move == "knock" else [draw, place]


def _plain_turns(
    past: Past, seat: int, hand: list[int], mine: bool
) -> tuple[list[int], dict[int, list[Step]]]:
    """The cards to deal and the steps of each turn that end in `hand`; turn 0 holds the opening flips.

    It works back from the present: undoing a swap puts the card that it threw back in its slot.
    """
    game, turns, cards = positions_of(past.rules), past.turns_of(seat), list(hand)
    at_start, must_swap = game.first_known(hand, len(turns), mine, past.turn), game.must_swap
    to_learn = [slot for slot, card in enumerate(cards) if card != HIDDEN and slot not in at_start]
    face_up = game_of(past.rules).face_up
    gone_out = face_up and HIDDEN not in hand
    plan = {0: [Step(seat, "flip", f"flip {slot + 1}") for slot in at_start if face_up]}
    for left, turn in reversed(list(enumerate(turns, 1))):
        offered, thrown = past.thrown.get(turn - 1, HIDDEN), past.thrown.get(turn, CAST_OFF)
        # A card that was on offer earlier must have been taken then, unless it has a twin.
        earlier = [past.thrown.get(own - 1) for own in turns[: left - 1] if past.rules.decks == 1]
        spent = sum(past.follows(cards[at]) and cards[at] in earlier for at in at_start)
        must_learn = 0 < len(to_learn) >= left - spent or (gone_out and left == len(turns))
        taken = past.follows(offered) and offered in cards
        if taken and must_learn and past.rules.decks > 1:
            taken = cards.index(offered) in to_learn  # If not, it is the twin of the card on offer.
        slot = cards.index(offered) if taken else None
        if slot is None and (must_learn or must_swap):
            drawn = [at for at in to_learn if not (past.follows(cards[at]) and cards[at] in earlier)]
            slot = (drawn or to_learn or at_start)[-1]
        if slot in to_learn and (must_learn or not must_swap):
            to_learn.remove(slot)
        elif must_learn:
            raise TooEarly(
                f"There have been too few turns to take {card_name(offered)} and see the other cards."
            )
        if slot is None:
            plan[turn] = [Step(seat, "draw", "stock", thrown), Step(seat, "place", "toss")]
            plan[turn] += [Step(seat, "flip", "pass")] * game.flips_after_toss
            continue
        draw = Step(seat, "draw", "take") if taken else Step(seat, "draw", "stock", cards[slot])
        plan[turn], cards[slot] = [draw, Step(seat, "place", f"swap {slot + 1}")], thrown
        if taken:
            past.draws[turn] = "take"
    return cards, plan


def _check_each_card_is_used_once(story: Story, past: Past) -> None:
    cards = [card for card in (*story.dealt, *(step.card for step in story.steps)) if card >= 0]
    for seat in {step.seat for step in story.steps if step.judged}:
        held: list[int] = []
        for turn in past.turns_of(seat):
            if past.draws.get(turn) == "take":
                held.append(past.thrown[past.before(turn)])
            thrown = past.thrown.get(turn)
            if thrown in held:
                held.remove(thrown)
            elif thrown is not None:
                cards.append(thrown)
    try:
        check_cards(cards, story.rules.jokers, story.rules.decks)
    except InputError as error:
        raise _UsedTwice(f"What the rival took and threw does not fit the other cards. {error}") from None
