"""One round, played a move at a time and written in its log. It never waits for a compile."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any, Self

from sim.core.cards import card_name
from sim.core.errors import InputError
from sim.core.moves import EMPTY, Move
from sim.engine.dealing import cards_gone
from sim.engine.state import LONGEST_SCRIPT, State
from sim.games.registry import game_of
from sim.play.log import HIDDEN, Audience, EarlierRound, Log, Standing, step_of
from sim.play.notation import NO_CARD_LEFT, cards_in, check_columns, names_of, record_of
from sim.play.pictures import round_html
from sim.play.position import Position, check_seed, check_standing
from sim.rules import RulesSpec, load_rules

if TYPE_CHECKING:
    from sim.play.seen import Seen
    from sim.strategies.roster import StrategySpec


def score(rules: RulesSpec, cards: str | Iterable[str]) -> float:
    """What a Scat hand or a Golf layout scores, with `x` for a slot whose column has left.

    It is an int but for Scat's 30.5.
    """
    rules = load_rules(rules)
    hand = cards_in(rules, cards, {NO_CARD_LEFT: EMPTY})
    rules.deck.check(card for card in hand if card != EMPTY)
    if len(hand) != rules.hand_size:
        raise InputError(f"A hand in {rules.preset} has {rules.hand_size} cards, not {len(hand)}.")
    check_columns(rules, hand)
    return rules.score(hand)


class Round(Position):
    """A round in progress.

    `cards` leave the deck first, in order, and then those of deal number `deal` of the `seed`. Within a
    match, `standing` has each seat's lives or total, `number` counts its rounds from 0, and `rounds_left`
    is how many follow this one in Golf, unless a target ends the match.
    `first_seats` are those that these players had in its first round.
    """

    def __init__(
        self,
        rules: RulesSpec,
        players: int = 2,
        *,
        cards: str | Iterable[str] | None = None,
        seed: int | None = None,
        deal: int = 0,
        standing: Sequence[int] | None = None,
        rounds_left: int = 0,
        number: int = 0,
        first_seats: Sequence[int] = (),
    ) -> None:
        rules = load_rules(rules)
        players, game = rules.check_players(players), game_of(rules)
        self.standing = None if standing is None else list(standing)
        self.rounds_left = rounds_left = rules.rounds_after(number) if rules.target else rounds_left
        self._earlier: tuple[EarlierRound, ...] = ()
        if seed is None and cards is None:
            raise InputError(
                f'A round needs a seed or its cards. Try Round("{rules.preset}", seed=1), '
                "or give cards= in the order of the deal."
            )
        self._seeded, script = seed is not None, rules.deck.read(cards or [])[:LONGEST_SCRIPT]
        dealt = players * rules.hand_size + 1
        # Until a reshuffle no card can come twice.
        rules.deck.check(script[: rules.deck_size])
        if not self._seeded and len(script) < dealt:
            raise InputError(f"The deal needs {dealt} cards, but only {len(script)} are given.")

        numbers = game.numbers(rules, players, check_seed(seed or 0))
        numbers |= {"in_match": standing is not None}
        if first_seats:
            numbers["to_first_seat"] = [first - seat for seat, first in enumerate(first_seats)]
        state = game.state(numbers | {"scripted": len(script)})
        state.deal[0], state.round_number[0] = check_seed(deal, "deal's number"), number
        state.rounds_left[0] = rounds_left
        for position, card in enumerate(script):
            state.script[0, position] = card
        if standing is not None:
            check_standing(rules, players, standing)
        for seat in range(players):
            state.standing[seat, 0] = self.standing[seat] if self.standing else rules.starting_standing
        game.deal(state)
        super().__init__(rules, state)
        by_slot = zip(*map(self._hand, range(players)), strict=True)
        before = None if standing is None else Standing(tuple(standing), rounds_left)
        self._log = Log.of_deal(rules, [*(card for cards in by_slot for card in cards), state.top[0]], before)
        self._settle()
        self._at_deal = self._state

    def positions(self) -> Iterator[Self]:
        """A copy of the round as it stood at the deal, and one after each move."""
        position = self.copy()
        position._state = self._at_deal.copy()
        position._log = Log.of_deal(self.rules, self._log.dealt, self._log.standing)
        for move in self.moves:
            yield position.copy()
            position.play(move)
        yield position

    def before(self, count: int) -> Self:
        """A copy that stops after the first `count` moves."""
        return next(islice(self.positions(), min(count, len(self._log.events)), None))

    def follow(self, last: "Round", seats: Sequence[int] | None = None) -> None:
        """Make this the round after `last`, where its players had these `seats`, by default as in a match."""
        order = tuple(last.next_seats() if seats is None else seats)
        moved = (EarlierRound(log, tuple(then[seat] for seat in order)) for log, then in last._earlier)
        self._earlier = (*moved, EarlierRound(replace(last._log, over=last.over), order))

    @property
    def log(self) -> Log:
        """All that has happened in this round and its match, hidden cards too."""
        return replace(self._log, over=self.over, earlier=self._earlier)

    @property
    def scored(self) -> bool:
        """Whether it is over and every hand is known, which a record with `?` may not tell."""
        return self.over and not any(HIDDEN in hand for hand in self._log.hands)

    @property
    def moves(self) -> list[Move]:
        return self._log.moves

    @property
    def movers(self) -> list[int]:
        return [event.seat for event in self._log.events]

    @property
    def cards(self) -> list[str]:
        """The cards that have left the deck, in order."""
        return names_of(self._log.cards)

    @property
    def hands(self) -> list[list[str]]:
        return list(map(names_of, self._log.hands))

    @property
    def shown(self) -> list[list[bool]]:
        """By seat and slot, whether everyone has seen the card: it is face up or came from the pile."""
        return [[who == Audience.EVERYONE for who in hand] for hand in self._log.seen_by]

    @property
    def pile(self) -> list[str]:
        """The discards, the top one last."""
        return names_of(self._log.pile)

    @property
    def top(self) -> str | None:
        return next(reversed(self.pile), None) if self.taken else super().top

    def seen(self) -> "Seen":
        """All that the seat to move may know, and nothing that leads back to this round."""
        from sim.play.seen import Seen  # It loads the compiler, which a replay need not wait for.

        if self.over:
            raise InputError("The round is over, so no seat is to move.")
        return Seen(self.view(), list(self.numbered_moves()), self._log.as_seen_by(self.seat), self.decision)

    def move_scores(self, policy: "StrategySpec" = "expert") -> dict[Move, float]:
        """A policy's score for each legal move. It makes the one with the highest."""
        from sim.play.move_scores import scores_in_position  # As for `seen`.
        from sim.strategies.roster import find_strategy

        return scores_in_position(find_strategy(self.rules, policy, self.players), self)

    def _note(self, number: int, after: State) -> None:
        step = step_of(self.rules, self.seat, self.decision, number, self.stock_size, after.drawn[0])
        if step and step.verb == "stock":
            self._check_draw(step.card)
        if step:
            self._log = self._log.after([step])

    def _check_draw(self, card: int) -> None:
        position, given = cards_gone(self._state), self._state.scripted
        if position >= given and not self._seeded:
            raise InputError(f"The move draws card {position + 1}, but only {position} cards are given.")
        if position < given and (wanted := self._state.script[0, position]) != min(
            card, self.rules.deck.last_face
        ):
            raise InputError(
                f"Card {position + 1} cannot be {card_name(wanted)}, as the stock does not hold it."
            )

    def record(self) -> dict[str, Any]:
        return record_of(self._log, self.result())

    def __repr__(self) -> str:
        stage = f"over, {self.result()}" if self.over else f"seat {self.seat} to {self.phase}"
        return f"<Round of {self.rules} after {self.turns} turns: {stage}>"

    def _repr_html_(self) -> str:
        return round_html(self)
