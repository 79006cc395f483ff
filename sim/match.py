"""A match, played a round at a time through the engine's own steps."""

from collections.abc import Sequence

from sim.engine.turns import next_leader
from sim.errors import InputError
from sim.games import rounds_in_match, starting_standing
from sim.round import Round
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
        self.standing = [starting_standing(self.rules)] * self.players
        """Each player's lives or total before this round."""
        self._seed, self._match, self._cards = seed, match, cards
        self.round = self._deal()

    def _deal(self) -> Round:
        return Round(
            self.rules,
            len(self.seats),
            cards=self._cards[self.number - 1] if self.number <= len(self._cards) else None,
            seed=self._seed,
            deal=self._match,
            standing=[self.standing[player] for player in self.seats],
            rounds_left=max(rounds_in_match(self.rules) - self.number, 0),
            number=self.number - 1,
        )

    def _players_with(self, row: str) -> list[int]:
        flags = getattr(self.round._table, row)
        return [player for seat, player in enumerate(self.seats) if flags[seat, 0]]

    @property
    def standing_after(self) -> list[int]:
        """Each player's lives or total, with this round counted if it is over."""
        after = list(self.standing)
        if self.round.over:
            for seat, player in enumerate(self.seats):
                after[player] = int(self.round._table.standing_after[seat, 0])
        return after

    @property
    def winners(self) -> list[int]:
        """Empty until the match is over."""
        return sorted(self._players_with("wins_match")) if self.round.over else []

    @property
    def over(self) -> bool:
        return bool(self.winners)

    @property
    def still_in(self) -> list[int]:
        """The players who have not been put out, with this round counted if it is over."""
        puts_out = self.round.over and not rounds_in_match(self.rules)
        return sorted(self._players_with("stays_in") if puts_out else self.seats)

    def next_round(self) -> Round:
        if self.over or not self.round.over:
            raise InputError("The match is over." if self.over else "This round is not over yet.")
        staying = self._players_with("stays_in")
        mask = sum(1 << seat for seat, player in enumerate(self.seats) if player in staying)
        leader = staying.index(self.seats[next_leader(mask, len(self.seats))])
        self.standing, self.seats = self.standing_after, staying[leader:] + staying[:leader]
        self.number += 1
        self.round = self._deal()
        return self.round
