"""`stranger`, which is made of a game's `casual` people, and `hasty` and `patient`, which lean from it."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from sim.games.game import Game
from sim.games.registry import game_of
from sim.games.rules import Rules
from sim.strategies.mixes.mix import MixPlayer, by_members, mix_of
from sim.strategies.strategy import Player, Strategy

FindAtTable = Callable[[Rules, str, int], Player]

# Person `n` has each parameter's value from `n * step % PEOPLE` of the way along its list. These steps spread
# the people evenly, so that no habit goes with another and each can be told from the rest.
PEOPLE = 73
STEPS = (1, 43, 45, 48, 64, 51, 33)
# A beginner, who explains any move that the others would hardly make, and two strong players.
OTHERS = {"casual:3,40": 1, "lookahead": 4, "expert": 4}  # each counts as so many people
LEANERS = 1 / 3  # `hasty` and `patient` stress this share of the people, from either end by `nerve`
GUESS_IS_RIGHT = 0.75  # the rest of a guess about a friend is left to `stranger`

_DESCRIPTIONS = {
    "stranger": "A mix of many kinds of people and a few strong players, for a rival whom you do not know.",
    "hasty": "A mix: mostly the people in `stranger` who end a round early.",
    "patient": "A mix: mostly the people in `stranger` who wait for a good hand before they end a round.",
}


def shipped_mixes(game: Game) -> list[str]:
    return list(_DESCRIPTIONS) if any(game.name in each.people for each in game.strategies) else []


def _people(game: Game) -> Iterator[str]:
    """Their names, from the most patient to the most hasty."""
    (model,) = (each for each in game.strategies if game.name in each.people)
    for person in range(PEOPLE):
        settings = [
            f"{name}={values[(2 * (person * step % PEOPLE) + 1) * len(values) // (2 * PEOPLE)]}"
            for (name, values), step in zip(model.people[game.name].items(), STEPS, strict=False)
        ]
        yield f"{model.name}:{','.join(settings)}"


class ShippedMix(Strategy):
    """Its members are found only once it is given a table."""

    def __init__(self, name: str, game: Game, find: FindAtTable) -> None:
        super().__init__(by_members, [game.name], name=name)
        self.description, self._find = _DESCRIPTIONS[name], find

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        return _shipped(self.name, rules, players, self._find)


@lru_cache(maxsize=256)
def _shipped(name: str, rules: Rules, players: int, find: FindAtTable) -> MixPlayer:
    if name == "stranger":
        weights = dict.fromkeys(_people(game_of(rules)), 1) | OTHERS
        found = mix_of((find(rules, member, players), weight) for member, weight in weights.items())
    else:
        stranger, count = _shipped("stranger", rules, players, find), round(LEANERS * PEOPLE)
        leaners = stranger.members[PEOPLE - count : PEOPLE] if name == "hasty" else stranger.members[:count]
        found = mix_of([(stranger, 1 - GUESS_IS_RIGHT), (mix_of(leaners), GUESS_IS_RIGHT)])
    return found.shipped_as(name)
