"""The earlier turns of a typed position, as a log with a blank for all that the description leaves open."""

from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import NamedTuple

from lab.advice.game_advice import TooEarly, positions_of
from lab.advice.words import counted
from sim.core.cards import card_name
from sim.core.errors import InputError
from sim.core.moves import DRAW, EMPTY, FLIP, PLACE, Verb
from sim.formats.text import located
from sim.games.registry import game_of
from sim.play.log import HIDDEN, Audience, Event, Log
from sim.rules import Rules

FROM_STOCK = -4


class Recalled(NamedTuple):
    """What one player took and threw, each ending on their latest draw. With no `takes`, those are open."""

    takes: list[int] | None
    throws: list[int]


@dataclass
class TypedPosition:
    """`knocked` and the keys of `recalled` count backwards: 1 is the player before the one who asks.

    `hands` has the cards of the one who asks, and all that lie face up. `buried` lie under the `top` discard.
    """

    rules: Rules
    players: int
    turn: int
    hands: dict[int, list[int]]
    top: int
    drawn: int | None
    took_top: bool
    tossed: bool
    knocked: int
    recalled: dict[int, Recalled]
    buried: list[int]
    # What that settles, by turn. `_thrown[0]` started the pile.
    _draws: dict[int, Verb] = field(default_factory=dict, init=False)
    _thrown: dict[int, int] = field(default_factory=dict, init=False)

    def log(self) -> Log:
        """Once the stock may have run out, it tells only of the latest turns."""
        if self.knocked:
            self._add_knock()
        if not self.tossed:
            self._throw(self._before(self.turn), self.top)
        for ago in self.recalled:
            self._check_there_was_time(ago)
        for ago in self.recalled:
            self._add_recalled(ago)
        self._check_the_stock_lasted()
        self._check_the_pile()
        skipped = self._skipped()
        self._draws = {turn: verb for turn, verb in self._draws.items() if turn > skipped}
        self._thrown = {turn: card for turn, card in self._thrown.items() if turn >= skipped}
        for card in sorted(set(self._thrown.values())):
            self._follow(card)
        events = [event for seat in sorted(self.hands) for event in self._opening_flips(seat)]
        events += [event for turn in range(skipped + 1, self.turn) for event in self._events(turn)]
        size, seats = self.rules.hand_size, range(self.players)
        hands = tuple(tuple(self.hands.get(seat, [HIDDEN] * size)) for seat in seats)
        audience = Audience.EVERYONE if game_of(self.rules).face_up else Audience.OWNER
        seen_by = tuple(tuple(Audience(audience * (card != HIDDEN)) for card in hand) for hand in hands)
        dealt = (*[HIDDEN] * size * self.players, self._thrown.get(skipped, HIDDEN))
        events += self._this_turn(audience)
        me, buried = self._seat(self.turn), tuple(self.buried)
        log = Log(self.rules, dealt, tuple(events), hands, seen_by, seat=me, skipped=skipped, buried=buried)
        self._check_takes(log)
        return log

    def _seat(self, turn: int) -> int:
        return (turn - 1) % self.players

    def _turns_of(self, seat: int) -> list[int]:
        """Those on which it drew."""
        return [turn for turn in range(seat + 1, self.turn, self.players) if self._draws.get(turn) != "knock"]

    def _before(self, turn: int) -> int:
        """The turn that left the top discard for this one."""
        return turn - 1 - (self._draws.get(turn - 1) == "knock")

    def _name(self, seat: int) -> str:
        place = (seat - self._seat(self.turn)) % self.players
        return "you" if not place else "the rival" if self.players == 2 else f"rival {place}"

    @property
    def _first_stock(self) -> int:
        return self.rules.deck_size - self.players * self.rules.hand_size - 1

    def _skipped(self) -> int:
        """A whole number of turns for each player. Face-up cards need theirs, however small the stock."""
        told = max(self._first_stock, self.players * (self.rules.hand_size + 1) * game_of(self.rules).face_up)
        return max(0, -((told - self.turn) // self.players)) * self.players

    def _add_knock(self) -> None:
        if "knock" not in game_of(self.rules).verbs:
            raise InputError("Nobody knocks in this game. If a rival has gone out, give all of their cards.")
        if self.turn <= self.knocked:
            raise TooEarly("Nobody can have knocked before turn 1. Check the turn.")
        self._draws[self.turn - self.knocked] = "knock"

    def _throw(self, turn: int, card: int) -> None:
        """Later players are laid out first, so a card already there is one that the next of them took."""
        if self._thrown.setdefault(turn, card) != card:
            raise InputError(
                f"{self._name(self._seat(turn)).capitalize()} threw {card_name(card)}, so the next to draw "
                f"cannot have taken {card_name(self._thrown[turn])}. "
                "Check what each player took and threw on their latest turns."
            )

    def _check_there_was_time(self, ago: int) -> None:
        (takes, throws), seat = self.recalled[ago], self._seat(self.turn - ago)
        if takes and game_of(self.rules).face_up:
            raise InputError("In this game, what a player took is face up. Give it in their layout instead.")
        turns, with_top = len(self._turns_of(seat)), " (the top discard counts)" * (throws[-1:] == [self.top])
        has, they = ("have", "you") if ago == self.players else ("has", "they")
        for verb, cards, note in (("taken", takes or [], ""), ("thrown", throws, with_top)):
            if len(cards) > turns:
                raise TooEarly(
                    f"By turn {self.turn} {self._name(seat)} {has} drawn {counted(turns)}, so {they} cannot "
                    f"have {verb} {counted(len(cards))}{note}. Check the turn."
                )

    def _add_recalled(self, ago: int) -> None:
        """Lay a player's takes and throws on their turns, the last of each on their latest turn."""
        (takes, throws), turns = self.recalled[ago], self._turns_of(self._seat(self.turn - ago))
        for turn, card in zip(reversed(turns), reversed(throws), strict=False):
            if card != HIDDEN:
                self._throw(turn, card)
        if takes is None:
            return
        for turn, card in zip(turns, [FROM_STOCK] * (len(turns) - len(takes)) + takes, strict=True):
            if card != HIDDEN:
                self._draws[turn] = "stock" if card == FROM_STOCK else "take"
            if card < 0:
                continue
            taker = self._name(self._seat(turn))
            if self._thrown.setdefault(self._before(turn), card) != card:
                raise InputError(
                    f"{taker.capitalize()} cannot have taken {card_name(card)}, as the top discard was then "
                    f"{card_name(self._thrown[self._before(turn)])}. Check what each player took and threw."
                )
            if self._thrown.get(turn) == card and self._copies(card) == 1 and not self._may_toss_taken:
                raise InputError(
                    f"{taker.capitalize()} cannot take {card_name(card)} and throw it on the same turn. "
                    "If it was taken earlier, add each draw from the stock since."
                )

    def _check_the_stock_lasted(self) -> None:
        if [*self._draws.values()].count("stock") > self._first_stock and not self.rules.reshuffles:
            raise InputError(
                f"Nobody can have drawn from the stock so often: it has {self._first_stock} cards."
            )

    def _check_the_pile(self) -> None:
        """Only a draw from the stock, or a column that leaves, makes the pile larger."""
        room = sum(hand.count(EMPTY) for hand in self.hands.values())
        holding = self.drawn is not None and not self.took_top
        if len(self.buried) > (most := room + self._first_stock - holding):
            raise InputError(
                f"There cannot be {len(self.buried)} cards under the top discard: the deck has only {most} "
                "besides those on the table."
            )
        if len(self.buried) > (most := room + self.turn - 1 + self.tossed):
            raise TooEarly(
                f"By turn {self.turn} there can be {'at most ' * bool(most)}{counted(most)} under the top "
                f"discard, not {len(self.buried)}. Check the turn."
            )

    @property
    def _may_toss_taken(self) -> bool:
        return positions_of(self.rules).may_toss_taken

    def _copies(self, card: int) -> int:
        return self.rules.deck.copies[card]

    def _follow(self, card: int) -> None:
        """A card that was thrown and then seen again went from hand to hand, or through a reshuffle."""
        throws = sorted(turn for turn, thrown in self._thrown.items() if thrown == card)
        # A card that is held now counts as one thrown on its holder's next turn.
        holders = [seat for seat, hand in self.hands.items() for held in hand if held == card]
        later = [*throws, *(self.turn + (seat + 1 - self.turn) % self.players for seat in holders)]
        just_drawn = self.top if self.tossed else None if self.took_top else self.drawn
        spare, loose = self._copies(card) - len(later) - (just_drawn == card), []
        for throw in reversed(throws):
            routes = {turn: self._route(throw, turn, set()) for turn in sorted(later) if turn > throw}
            turn, route = next(((turn, way) for turn, way in routes.items() if way), (0, []))
            if route and (spare < 0 or (route == [throw] and self._draws.get(self._after(throw)) == "take")):
                self._thrown |= dict.fromkeys(route, card)
                self._draws |= dict.fromkeys(map(self._after, route), "take")
                later.remove(turn)
                spare += 1
            elif throw != self._before(self.turn) or self.tossed:
                loose.append(throw)
        while spare < 0 and loose and self.turn > self._first_stock and self.rules.reshuffles:
            del self._thrown[loose.pop()]
            spare += 1
        if spare < 0:
            with located("What was taken and thrown does not fit the other cards"):
                self.rules.deck.check([card] * (self._copies(card) + 1))

    def _after(self, turn: int) -> int:
        """The turn that found this one's discard on top."""
        return turn + 1 + (self._draws.get(turn + 1) == "knock")

    def _route(self, throw: int, goal: int, tried: set[int]) -> list[int]:
        """The turns, from `throw` on, on which a card was passed along so as to be thrown on turn `goal`."""
        take = self._after(throw)
        if take >= self.turn or self._draws.get(take) == "stock" or throw in tried:
            return []
        tried.add(throw)
        turns = range(take + self.players * (not self._may_toss_taken), goal + 1, self.players)
        if goal in turns:
            return [throw]
        for turn in turns:
            free = turn < self.turn and turn not in self._thrown and self._draws.get(turn) != "knock"
            if free and (rest := self._route(turn, goal, tried)):
                return [throw, *rest]
        return []

    def _opening_flips(self, seat: int) -> list[Event]:
        """It refuses a hand that its player has not had the turns to see."""
        hand, turns, mine = self.hands[seat], self._turns_of(seat), seat == self._seat(self.turn)
        with located(self._name(seat).capitalize()) if self.players > 2 and not mine else nullcontext():
            first = positions_of(self.rules).first_known(hand, len(turns), mine, self.turn)
        later = Counter(card for slot, card in enumerate(hand) if card != HIDDEN and slot not in first)
        takes = Counter(self._taken(turn) for turn in turns if self._draws.get(turn) == "take")
        if (later | takes).total() > len(turns):
            taken = card_name(max(takes - later))
            raise TooEarly(f"There have been too few turns to take {taken} and see the other cards.")
        return [Event(seat, FLIP, "flip", slot) for slot in first if game_of(self.rules).face_up]

    def _taken(self, turn: int) -> int:
        return self._thrown.get(self._before(turn), HIDDEN) if self._draws.get(turn) == "take" else HIDDEN

    def _events(self, turn: int) -> list[Event]:
        draw = Event(self._seat(turn), DRAW, self._draws.get(turn), card=self._taken(turn))
        place = Event(self._seat(turn), PLACE, card=draw.card, thrown=self._thrown.get(turn, HIDDEN))
        return [draw] if draw.verb == "knock" else [draw, place]

    def _this_turn(self, audience: Audience) -> list[Event]:
        me, card = self._seat(self.turn), self.top if self.drawn is None else self.drawn
        if self.took_top:
            return [Event(me, DRAW, "take", card=card)]
        draw = Event(me, DRAW, "stock", card=card, seen_by=audience)
        toss = Event(me, PLACE, "toss", card=card, seen_by=audience, thrown=card)
        return [draw, toss] if self.tossed else [draw] * (self.drawn is not None)

    def _check_takes(self, log: Log) -> None:
        for seat in range(self.players):
            held = log.still_held(seat, len(log.events) - self.took_top)
            gone = Counter(held) - Counter(self.hands.get(seat, held))
            if seat not in self.hands:
                positions_of(self.rules).check_taken(held, self._name(seat))
            elif gone and all(turn in self._thrown for turn in self._turns_of(seat)):
                raise InputError(f"You took {card_name(max(gone))}, but you neither hold it nor threw it.")
