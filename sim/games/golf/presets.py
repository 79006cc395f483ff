"""The games of Golf, each with its presets."""

from typing import ClassVar

from sim.games.golf.rules import GolfRules
from sim.games.rules import Preset

_CLASSIC = {"jokers": 0, "points": {"2": -2}}
_BOXED = {"opening_flips": 2, "flip_after_toss": True, "last_turn": True}


class FourCardRules(GolfRules):
    game, game_title = "golf4", "Four-card Golf"
    presets: ClassVar = {
        "golf4": Preset(
            "Four-card Golf: four face-down cards, two of them seen once; knock when you are low",
            {"pairs": "rows_and_columns", "four_alike": -6},
        )
    }


class SixCardRules(GolfRules):
    game, game_title = "golf6", "Six-card Golf"
    presets: ClassVar = {
        "golf6": Preset(
            "Six-card Golf: columns pair, jacks and queens cost 20, and going out ends the round",
            {"points": {"J": 20, "Q": 20}, "opening_flips": 2},
        ),
        "golf6-classic": Preset(
            "Six-card Golf without jokers: a two is -2, jacks and queens cost 10",
            _CLASSIC | {"opening_flips": 2},
        ),
        "golf6-flip": Preset(
            "As golf6-classic, but all cards start face down, a toss flips one, and rivals get a last turn",
            _CLASSIC | {"toss_taken": True, "flip_after_toss": True, "last_turn": True},
        ),
    }


class EightCardRules(GolfRules):
    game, game_title = "golf8", "Eight-card Golf"
    presets: ClassVar = {
        "golf8": Preset(
            "Eight-card Golf: numbered cards, a bonus for columns alike; follows the rules of Play Nine",
            _BOXED | {"flip_optional": "last", "negative_pairs": "kept", "column_bonus": True},
            follows="Play Nine",
        )
    }


class NineCardRules(GolfRules):
    game, game_title = "golf9", "Nine-card Golf"
    presets: ClassVar = {
        "golf9": Preset(
            "Nine-card Golf: two packs, three rows of three, and three alike in a column score 0",
            _CLASSIC | {"decks": 2, "opening_flips": 3, "last_turn": True},
        )
    }


class TwelveCardRules(GolfRules):
    game, game_title = "golf12", "Twelve-card Golf"
    presets: ClassVar = {
        "golf12": Preset(
            "Twelve-card Golf: numbered cards, and matched columns leave; follows the rules of Skyjo",
            _BOXED
            | {"sets_leave": True, "failed_knock": "double", "failed_knock_tie": "fails"}
            | {"target": 100, "next_leader": "finisher"},
            follows="Skyjo",
        )
    }


GOLF_RULES = GolfRules.__subclasses__()
