"""A match at the table, its records and its saved form."""

import secrets
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Self

from sim.core.errors import InputError
from sim.engine.dealing import DEALING_VERSION
from sim.games.registry import game_of
from sim.play.match import Match
from sim.play.round import Round
from sim.rules import RULES_VERSION, Rules


def secret_seed() -> int:
    """Too long to find by trying seeds against the cards seen."""
    return secrets.randbits(64)


class SavedMatch(Match):
    """Its cards outrank its seed, so it keeps them even under a release that deals differently."""

    def again(self) -> "SavedMatch":
        """The same deals from the first round. What followed a reshuffle depended on the play, so it goes."""
        cards = [played.cards[: self.rules.deck_size] for _, played in self.rounds]
        return SavedMatch(self.rules, self.players, seed=self._seed, cards=cards)

    @property
    def mover(self) -> int | None:
        """The player whose move it is."""
        return None if self.round.over else self.seats[self.round.seat]

    def record(self, index: int, names: Sequence[str], strategies: Sequence[str | None]) -> dict[str, Any]:
        """The record of one of the `rounds`. It has no seed, which would give away the rounds to come."""
        seats, played = self.rounds[index]
        context: dict[str, Any] = {"names": [names[player] for player in seats], "round": index + 1}
        context["strategies"] = [strategies[player] for player in seats]
        context[game_of(self.rules).standing_name] = played.standing
        if self.rules.set_rounds:
            context["rounds_left"] = played.rounds_left
        return played.record() | {"context": context}

    @cached_property
    def _finished(self) -> list[dict[str, Any]]:
        """The saved form of the earlier rounds, as each click saves the whole match."""
        return []

    def to_json(self) -> dict[str, Any]:
        self._finished.extend(_saved(played) for _, played in self.rounds[len(self._finished) : -1])
        return {
            "rules_version": RULES_VERSION,
            "dealing_version": DEALING_VERSION,
            "seed": self._seed,
            "rounds": [*self._finished, _saved(self.round)],
        }

    @classmethod
    def from_json(cls, rules: Rules, players: int, saved: dict[str, Any]) -> Self:
        if saved["rules_version"] > RULES_VERSION:
            raise InputError("This match was played under newer rules. Upgrade Knock Lab to open it.")
        match = cls(rules, players, seed=saved["seed"], cards=[each["cards"] for each in saved["rounds"]])
        for number, each in enumerate(saved["rounds"]):
            if number:
                match.next_round()
            for move in each["moves"]:
                match.round.play(move)
        return match


def _saved(played: Round) -> dict[str, Any]:
    return {"cards": played.cards, "moves": played.moves}
