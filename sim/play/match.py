"""A match, played a round at a time through the engine's own steps."""

from collections.abc import Sequence

from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.play.pictures import match_html
from sim.play.round import Round
from sim.rules import RulesSpec, load_rules


class Match:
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
        self.players = self.rules.check_players(players)
        self.number = 1
        """Of the round in play, from 1."""
        self.seats = list(range(self.players))
        """The player in each seat of this round."""
        self.standing = [self.rules.starting_standing] * self.players
        """Each player's lives or total before this round."""
        self._seed, self._match, self._cards = seed, match, cards
        self._earlier: tuple[tuple[list[int], list[int]], ...] = ((list(self.standing), list(self.seats)),)
        self.round = self._deal()

    def _deal(self) -> Round:
        return Round(
            self.rules,
            len(self.seats),
            cards=self._cards[self.number - 1] if self.number <= len(self._cards) else None,
            seed=self._seed,
            deal=self._match,
            standing=[self.standing[player] for player in self.seats],
            rounds_left=max(self.rules.rounds_in_match - self.number, 0),
            number=self.number - 1,
            first_seats=self.seats,
        )

    def _after(self) -> dict[int, tuple[int, bool, bool]]:
        """`Round.match_after` by player; empty until the round is over."""
        return dict(zip(self.seats, self.round.match_after(), strict=True)) if self.round.over else {}

    @property
    def standing_after(self) -> list[int]:
        """Each player's lives or total, with this round counted if it is over."""
        after = list(self.standing)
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
        return (*self._earlier, (self.standing_after, self.still_in)) if self.round.over else self._earlier

    def next_round(self) -> Round:
        if self.over or not self.round.over:
            raise InputError("The match is over." if self.over else "This round is not over yet.")
        self._earlier = self.scorecard()
        last = self.round
        self.standing, self.seats = self.standing_after, [self.seats[seat] for seat in last.next_seats()]
        self.number += 1
        self.round = self._deal()
        self.round.follow(last)
        return self.round

    def _stage(self) -> str:
        """Such as "round 2 of 9" or "won by player 1 after 5 rounds"."""
        if self.over:
            winners = f"player{'s' * (len(self.winners) > 1)} {' and '.join(map(str, self.winners))}"
            return f"won by {winners} after {self.number} round{'s' * (self.number > 1)}"
        length = self.rules.rounds_in_match
        return f"round {self.number}" + f" of {length}" * bool(length)

    def __repr__(self) -> str:
        standing = f"{game_of(self.rules).standing_name} {self.standing_after}"
        return f"<Match of {self.rules}, {self._stage()}: {standing}>"

    def _repr_html_(self) -> str:
        return match_html(self.round, self.seats, self.scorecard(), self._stage())
