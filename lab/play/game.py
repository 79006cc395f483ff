"""A match with the history of each round, and its saved form."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from lab.play.history import History
from sim.core.cards import DECK
from sim.core.errors import InputError
from sim.engine.dealing import DEALING_VERSION
from sim.games.scat.rules import ScatRules
from sim.play.match import Match
from sim.rules import RULES_VERSION, Rules


def secret_seed() -> int:
    """Too long to find by trying seeds against the cards seen."""
    return secrets.randbits(64)


@dataclass(frozen=True)
class PlayedRound:
    seats: list[int]
    history: History


class Game:
    """`cards` are those of earlier sittings, by round. They outrank the seed, so a saved match keeps its
    cards even under a release that deals differently.
    """

    def __init__(self, rules: Rules, players: int, seed: int, cards: Sequence[Sequence[str]] = ()) -> None:
        self.rules, self.players, self.seed = rules, players, seed
        self.match = Match(rules, players, seed=seed, cards=cards)
        self.rounds: list[PlayedRound] = []
        self._note_round()

    def _note_round(self) -> None:
        self.seats = list(self.match.seats)
        self.history = History(self.match.round)
        self.rounds.append(PlayedRound(self.seats, self.history))

    def next_round(self) -> None:
        self.match.next_round()
        self._note_round()

    def again(self) -> "Game":
        """The same deals from the first round. What followed a reshuffle depended on the play, so it goes."""
        deck = DECK + self.rules.jokers
        return Game(
            self.rules, self.players, self.seed, [each.history.round.cards[:deck] for each in self.rounds]
        )

    @property
    def mover(self) -> int | None:
        """The player whose move it is."""
        return None if self.history.round.over else self.seats[self.history.round.seat]

    @property
    def standing(self) -> list[int]:
        """Lives or totals by player, with the present round counted once it is over."""
        return self.match.standing_after

    def is_out(self, player: int) -> bool:
        return player not in self.match.still_in

    def scorecard(self, names: Sequence[str]) -> dict[str, Any]:
        players: list[dict[str, Any]] = [{"name": name} for name in names]
        if isinstance(self.rules, ScatRules):
            for player, lives in enumerate(self.standing):
                out = self.is_out(player)
                players[player] |= {"lives": max(lives, 0), "county": lives == 0 and not out, "out": out}
            return {"players": players, "lives": self.rules.lives}
        results = [
            (each.seats, each.history.round.result()) for each in self.rounds if each.history.round.over
        ]
        for player, total in enumerate(self.standing):
            points = [result["scores"][seats.index(player)] for seats, result in results]
            players[player] |= {"total": total, "points": points}
        return {"players": players, "rounds": self.rules.rounds, "current": len(self.rounds) - 1}

    def record(self, names: Sequence[str]) -> dict[str, Any]:
        """The present round's record. It has no seed, which would give away the rounds to come."""
        context: dict[str, Any] = {
            "names": [names[player] for player in self.seats],
            "round": len(self.rounds),
        }
        standing = [self.match.standing[player] for player in self.seats]
        if isinstance(self.rules, ScatRules):
            context["lives"] = standing
        else:
            context |= {"totals": standing, "rounds_left": self.rules.rounds - len(self.rounds)}
        return self.history.round.record() | {"context": context}

    def to_json(self) -> dict[str, Any]:
        played = [each.history.round for each in self.rounds]
        return {
            "rules_version": RULES_VERSION,
            "dealing_version": DEALING_VERSION,
            "seed": self.seed,
            "rounds": [{"cards": list(each.cards), "moves": list(each.moves)} for each in played],
        }

    @classmethod
    def from_json(cls, rules: Rules, players: int, saved: dict[str, Any]) -> "Game":
        if saved["rules_version"] > RULES_VERSION:
            raise InputError("This match was played under newer rules. Upgrade Knock Lab to open it.")
        game = cls(rules, players, saved["seed"], [each["cards"] for each in saved["rounds"]])
        for number, each in enumerate(saved["rounds"]):
            if number:
                game.next_round()
            for move in each["moves"]:
                game.history.play(move)
        return game
