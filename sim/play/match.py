"""A match, played a round at a time through the engine's own steps."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sim.core.amounts import listed
from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.play.pictures import match_html
from sim.play.round import Round
from sim.rules import RulesSpec, load_rules


class SeatedRound(NamedTuple):
    seats: list[int]
    """The player in each seat."""
    round: Round


class MatchSoFar:
    """Rounds with a standing, and where they leave each player. A player's number is their first seat."""

    def __init__(self, rounds: Iterable[SeatedRound]) -> None:
        self.rounds = list(rounds)
        self.rules, self.players = self.rounds[0].round.rules, self.rounds[0].round.players

    @property
    def round(self) -> Round:
        return self.rounds[-1].round

    @property
    def seats(self) -> list[int]:
        """The player in each seat of this round."""
        return self.rounds[-1].seats

    @property
    def number(self) -> int:
        """Of the round in play, from 1."""
        return len(self.rounds)

    def add(self, played: Round, seats: Sequence[int]) -> None:
        """Go on to a round whose players had these `seats` in the last one."""
        played.follow(self.round, seats)
        self.rounds.append(SeatedRound([self.seats[seat] for seat in seats], played))

    def _after(self) -> dict[int, tuple[int, bool, bool]]:
        """`Round.match_after` by player; empty until the round is over."""
        return dict(zip(self.seats, self.round.match_after(), strict=True)) if self.round.scored else {}

    @property
    def standing(self) -> list[int]:
        """Each player's lives or total before this round."""
        now = dict(zip(self.seats, self.round.standing or (), strict=True))
        return [now[player] if player in now else self._left_on(player) for player in range(self.players)]

    def _left_on(self, player: int) -> int:
        seats, played = next(each for each in reversed(self.rounds) if player in each.seats)
        return played.match_after()[seats.index(player)][0]

    @property
    def standing_after(self) -> list[int]:
        """Each player's lives or total, with this round counted if it is over."""
        after = self.standing
        for player, (standing, _, _) in self._after().items():
            after[player] = standing
        return after

    @property
    def winners(self) -> list[int]:
        """Empty until the match is over."""
        return sorted(player for player, (_, _, wins) in self._after().items() if wins)

    @property
    def over(self) -> bool:
        return bool(self.winners)

    @property
    def still_in(self) -> list[int]:
        """The players who have not been put out, with this round counted if it is over."""
        out = [player for player, (_, stays, _) in self._after().items() if not stays]
        return sorted(player for player in self.seats if self.rules.rounds_in_match or player not in out)

    def scorecard(self) -> tuple[tuple[list[int], list[int]], ...]:
        """`standing_after` and `still_in` at the start, and after each round that is over."""
        stages = [MatchSoFar(self.rounds[:count]) for count in range(1, self.number + 1)]
        start = stages[0].standing, list(range(self.players))
        return (start, *((each.standing_after, each.still_in) for each in stages if each.round.over))


class Match(MatchSoFar):
    """Match number `match` of a `seed`. Players are numbered by their seats in the first round.

    `cards` has a list for each of the first rounds, which leave the deck before the seed's own.
    """

    def __init__(
        self,
        rules: RulesSpec,
        players: int = 2,
        *,
        seed: int,
        match: int = 0,
        cards: Sequence[Sequence[str]] = (),
    ) -> None:
        self.rules = load_rules(rules)
        self._seed, self._match, self._cards = seed, match, cards
        seats = list(range(self.rules.check_players(players)))
        first = self._deal(0, seats, [self.rules.starting_standing] * len(seats))
        super().__init__([SeatedRound(seats, first)])

    def _deal(self, number: int, players: list[int], standing: list[int]) -> Round:
        """`number` counts the rounds from 0, and `standing` is by player."""
        return Round(
            self.rules,
            len(players),
            cards=self._cards[number] if number < len(self._cards) else None,
            seed=self._seed,
            deal=self._match,
            standing=[standing[player] for player in players],
            rounds_left=self.rules.rounds_after(number),
            number=number,
            first_seats=players,
        )

    def next_round(self) -> Round:
        if self.over or not self.round.over:
            raise InputError("The match is over." if self.over else "This round is not over yet.")
        seats = self.round.next_seats()
        self.add(self._deal(self.number, [self.seats[seat] for seat in seats], self.standing_after), seats)
        return self.round

    def _stage(self) -> str:
        """Such as "round 2 of 9" or "won by player 1 after 5 rounds"."""
        if self.over:
            winners = f"player{'s' * (len(self.winners) > 1)} {listed(list(map(str, self.winners)))}"
            return f"won by {winners} after {self.number} round{'s' * (self.number > 1)}"
        length = self.rules.set_rounds
        return f"round {self.number}" + f" of {length}" * bool(length)

    def __repr__(self) -> str:
        standing = f"{game_of(self.rules).standing_name} {self.standing_after}"
        return f"<Match of {self.rules}, {self._stage()}: {standing}>"

    def _repr_html_(self) -> str:
        return match_html(self.round, self.seats, self.scorecard(), self._stage())
