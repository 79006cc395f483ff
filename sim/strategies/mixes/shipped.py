"""`stranger`, which is a file for each game, and `hasty` and `patient`, which lean one way from it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from sim.core.paths import data_folder
from sim.formats.text import read_text
from sim.games.rules import Rules
from sim.strategies.mixes.mix import mix_of
from sim.strategies.mixes.notation import parse_strategy_file, read_mix
from sim.strategies.strategy import Player, Strategy

FindAtTable = Callable[[Rules, str, int], Player]

CLEAR_NERVE = 2  # from here on, either way, a member is plainly hasty or patient
GUESS_IS_RIGHT = 0.75  # the rest of a guess about a friend is left to `stranger`
_LEANINGS = {"stranger": 0, "hasty": 1, "patient": -1}
_DESCRIPTIONS = {
    "stranger": "A mix of many kinds of people and a few strong players, for a rival whom you do not know.",
    "hasty": "Mostly the kinds in `stranger` who end a round early.",
    "patient": "Mostly the kinds in `stranger` who wait for a good hand before they end a round.",
}


def _stranger_file(game: str) -> Path:
    return data_folder() / "strangers" / f"{game}.toml"


def shipped_mixes(game: str) -> list[str]:
    return list(_LEANINGS) if _stranger_file(game).is_file() else []


def _unplayed(view: Any) -> int:
    raise NotImplementedError("its players are mixes")


class ShippedMix(Strategy):
    """Its members are found only once it is given a table."""

    def __init__(self, name: str, game: str, find: FindAtTable) -> None:
        super().__init__(_unplayed, [game], name=name)
        self.description, self._find = _DESCRIPTIONS[name], find

    def player(self, rules: Rules, players: int, arguments: Sequence[int], label: str) -> Player:
        return _shipped(self.name, rules, players, self._find)


@lru_cache(maxsize=256)
def _shipped(name: str, rules: Rules, players: int, find: FindAtTable) -> Player:
    if leaning := _LEANINGS[name]:
        stranger = _shipped("stranger", rules, players, find)
        leaners = mix_of(each for each in stranger.members if _nerve(each.player) * leaning >= CLEAR_NERVE)
        found = mix_of([(stranger, 1 - GUESS_IS_RIGHT), (leaners, GUESS_IS_RIGHT)], name)
    else:
        stored = parse_strategy_file(read_text(_stranger_file(rules.game)))
        found = read_mix(stored, rules, lambda member: find(rules, member, players), name)
    vars(found.strategy).update(name=name, short_name=name)
    return found


def _nerve(player: Player) -> int:
    return player.settings.get("nerve", 0)
