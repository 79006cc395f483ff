"""A match with the history of each round, and its saved form."""

import secrets
from collections.abc import Sequence
from typing import Any, Self

from lab.play.history import History
from sim.core.errors import InputError
from sim.engine.dealing import DEALING_VERSION
from sim.games.registry import game_of
from sim.play.match import Match
from sim.play.round import Round
from sim.rules import RULES_VERSION, Rules


def secret_seed() -> int:
    """Too long to find by trying seeds against the cards seen."""
    return secrets.randbits(64)


class MatchHistory(Match):
    """`rounds` has each round's players, by seat, and its history.

    `cards` outrank the seed, so a saved match keeps its cards even under a release that deals differently.
    """

    def __init__(self, rules: Rules, players: int, seed: int, cards: Sequence[Sequence[str]] = ()) -> None:
        super().__init__(rules, players, seed=seed, cards=cards)
        self.seed, self.history = seed, History(self.round)
        self.rounds = [(self.seats, self.history)]

    def next_round(self) -> Round:
        self.history = History(super().next_round())
        self.rounds.append((self.seats, self.history))
        return self.round

    def again(self) -> "MatchHistory":
        """The same deals from the first round. What followed a reshuffle depended on the play, so it goes."""
        cards = [each.round.cards[: self.rules.deck_size] for _, each in self.rounds]
        return MatchHistory(self.rules, self.players, self.seed, cards)

    @property
    def mover(self) -> int | None:
        """The player whose move it is."""
        return None if self.round.over else self.seats[self.round.seat]

    def record(self, index: int, names: Sequence[str], strategies: Sequence[str | None]) -> dict[str, Any]:
        """The record of one of the `rounds`. It has no seed, which would give away the rounds to come."""
        seats, played = self.rounds[index][0], self.rounds[index][1].round
        context: dict[str, Any] = {"names": [names[player] for player in seats], "round": index + 1}
        context["strategies"] = [strategies[player] for player in seats]
        context[game_of(self.rules).standing_name] = played.standing
        if self.rules.rounds_in_match:
            context["rounds_left"] = played.rounds_left
        return played.record() | {"context": context}

    def to_json(self) -> dict[str, Any]:
        return {
            "rules_version": RULES_VERSION,
            "dealing_version": DEALING_VERSION,
            "seed": self.seed,
            "rounds": [
                {"cards": each.round.cards, "moves": list(each.round.moves)} for _, each in self.rounds
            ],
        }

    @classmethod
    def from_json(cls, rules: Rules, players: int, saved: dict[str, Any]) -> Self:
        if saved["rules_version"] > RULES_VERSION:
            raise InputError("This match was played under newer rules. Upgrade Knock Lab to open it.")
        match = cls(rules, players, saved["seed"], [each["cards"] for each in saved["rounds"]])
        for number, each in enumerate(saved["rounds"]):
            if number:
                match.next_round()
            for move in each["moves"]:
                match.history.play(move)
        return match
