"""One player's rounds, and what the advisor has to be asked to review them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from lab.advice.estimates import Chance
from lab.advice.links import as_linked
from lab.play.review.decision import ChanceAtDeal, Decision, ReviewTask
from lab.play.review.rivals import Company
from sim.core.errors import InputError
from sim.play.log import HIDDEN, Audience, Log
from sim.play.match import MatchSoFar
from sim.play.round import Round


class Moment(NamedTuple):
    """A decision, after so many moves were `made`. Its `turn` counts everyone's, as the advisor's does."""

    made: int
    turn: int
    phase: str
    decision: Decision


@dataclass(frozen=True)
class OwnRound:
    """A round as one `seat` played it. It may still be going on. `names` and `company` are by seat.

    Its `number` is also the seed of its advice, so the errors of different rounds are independent.
    """

    played: Round
    names: tuple[str, ...]
    seat: int
    company: Company
    number: int
    opens_match: bool

    @cached_property
    def _looked_at(self) -> list[Moment | None]:
        """For each position so far, any decision that the seat had there."""
        return []

    def moments(self) -> list[Moment]:
        """The seat's decisions so far, and any that it has to make now. Blind flips are not among them."""
        found, made = self._looked_at, len(self.played.log.events)
        if len(found) <= made:
            # A click brings one new position, which needs no replay.
            fresh = [self.played] if len(found) == made else islice(self.played.positions(), len(found), None)
            for position in fresh:
                found.append(self._moment(position, len(found)))
        return list(filter(None, found))

    def _moment(self, position: Round, made: int) -> Moment | None:
        if position.over or position.seat != self.seat:
            return None
        if position.phase == "flip" and "pass" not in position.legal_moves():
            return None
        return Moment(made, position.turn, position.phase, self.decision(position))

    def decision(self, position: Round) -> Decision:
        seen = replace(position.log, earlier=()).as_seen_by(self.seat)
        held = zip(seen.hands[self.seat], seen.seen_by[self.seat], strict=True)
        known = [card for card, audience in held if audience >= Audience.OWNER]
        if HIDDEN in known or (position.drawn and seen.events[-1].card == HIDDEN):
            raise InputError(
                f"In round {self.number} the record has ? for a card that {self.names[self.seat]} saw, so "
                "their moves cannot be judged. Review the player who wrote it down, or name those cards."
            )
        return Decision(replace(seen, earlier=self.before.log.earlier), self.before.rivals, self.number)

    @cached_property
    def before(self) -> ChanceAtDeal:
        log = self.played.log
        undealt = Log.of_deal(log.rules, [HIDDEN] * len(log.dealt), log.standing)
        seen = as_linked(replace(undealt, earlier=log.earlier).as_seen_by(self.seat))
        return ChanceAtDeal(seen, self.company.from_left_of(self.seat), self.number)

    @property
    def after(self) -> ChanceAtDeal | Chance | None:
        """It is certain once the seat has won or is out, and None if the round is not scored."""
        return self._once_scored if self.played.scored else None

    @cached_property
    def _once_scored(self) -> ChanceAtDeal | Chance:
        played, seats = self.played, self.played.next_seats()
        standing, _, wins = zip(*played.match_after(), strict=True)
        if self.seat not in seats:
            share = wins[self.seat] / max(sum(wins), 1)
            return Chance(share, (share, share))
        by_seat, left = [standing[seat] for seat in seats], max(played.rounds_left - 1, 0)
        number = max(played.rules.rounds_after(0) - left, 0)
        following = Round(played.rules, len(seats), seed=0, standing=by_seat, rounds_left=left, number=number)
        following.follow(played)
        return OwnRound(
            following, (), seats.index(self.seat), self.company.of(seats), self.number + 1, False
        ).before


class OwnPlay(NamedTuple):
    """A player's rounds, of one match or of several."""

    name: str
    rounds: list[OwnRound]

    def endings(self) -> list[ChanceAtDeal | Chance | None]:
        """The chance after each round. Within a match, that is the chance before the next."""
        return [
            own.after if not following or following.opens_match else following.before
            for own, following in zip(self.rounds, [*self.rounds[1:], None], strict=True)
        ]

    def tasks(self) -> list[ReviewTask]:
        """In the order of play. Some come twice."""
        found: list[ReviewTask] = []
        for own, after in zip(self.rounds, self.endings(), strict=True):
            found += [own.before, *(moment.decision for moment in own.moments())]
            found += [after] if isinstance(after, ChanceAtDeal) else []
        return found


def own_rounds(
    match: MatchSoFar, player: int, names: Sequence[str], company: Company, first_number: int = 1
) -> Iterator[OwnRound]:
    """`names` and `company` are by player."""
    for index, (seats, played) in enumerate(match.rounds):
        if player in seats:
            by_seat, seat = tuple(names[each] for each in seats), seats.index(player)
            yield OwnRound(played, by_seat, seat, company.of(seats), first_number + index, not index)
