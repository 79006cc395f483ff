"""The choices that hold for every tab: the game, its house rules, the players and the seed."""

from dataclasses import dataclass

from lab.dashboard import roster
from lab.strategy_names import rivals_in_words
from sim.rules import Rules
from sim.strategies.rivals import USUAL_RIVAL, Rivals

DEFAULT_SEED = 31
OWN_CARD = "card"
"""The parameter of the address that holds a card which the visitor is trying."""


@dataclass(frozen=True)
class Settings:
    """`seed` is for analysis only; games in the Play tab draw their own."""

    rules: Rules
    players: int = 2
    seed: int = DEFAULT_SEED
    against: tuple[str, ...] = (USUAL_RIVAL,)
    """Specs for `roster.find`: one for all the rivals, or one for each in order of play from the left."""

    @property
    def rivals(self) -> Rivals:
        found = (roster.find(self.rules, spec, self.players) for spec in self.against)
        return Rivals(tuple(found), self.players - 1)

    @property
    def rivals_in_words(self) -> str:
        return rivals_in_words(self.rules, [rival.label for rival in self.rivals.seats])
