"""The games that there are. Nothing else in `sim`, outside their own folders, names one."""

from functools import lru_cache

from sim.games.game import Game
from sim.games.golf.game import GOLF_GAMES
from sim.games.rules import Rules
from sim.games.scat.game import SCAT

GAMES: dict[str, Game] = {}
PRESETS: dict[str, Rules] = {}


def register(*games: Game) -> None:
    for game in games:
        GAMES[game.name] = game
        PRESETS.update({name: game.rules.of_preset(name) for name in game.rules.presets})


@lru_cache(maxsize=256)  # Finding it out takes longer than a move.
def _need_full_state(rules: Rules) -> bool:
    return rules.need_full_state


def game_of(rules: Rules) -> Game:
    game = GAMES[rules.game]
    return game.in_full if _need_full_state(rules) else game


def games_called(name: str) -> list[str]:
    """The game of that name, or the games of that family."""
    return [game.name for game in GAMES.values() if name in (game.name, game.family)]


register(SCAT, *GOLF_GAMES)
