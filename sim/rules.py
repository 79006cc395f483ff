"""Rule sets: a preset with any options changed, checked and frozen."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

from sim import parsing, text
from sim.cards import RANK_NAMES
from sim.errors import InputError, quoted, unknown
from sim.options import OPTIONS, Option
from sim.paths import data_folder

RULES_VERSION = 1
"""Goes up when the same rules and moves would give another result, and never for speed."""
RULE_FILE_FORMAT = 1
TURN_LIMIT = 200
MIN_PLAYERS = 2
GAME_TITLES = {"scat": "Scat", "golf4": "Four-card Golf", "golf6": "Six-card Golf"}


@dataclass(frozen=True, repr=False)
class _RuleSet:
    preset: str
    game: str

    max_players: ClassVar[int]
    cost_unit: ClassVar[str]

    @property
    def options(self) -> dict[str, Option]:
        """The options that this game has, by name. Each one's value is the attribute of that name."""
        return OPTIONS[self.game]

    def check_players(self, players: object) -> int:
        """The number of players as an int, if a table of this game seats that many."""
        count = parsing.number(players)
        if not isinstance(count, int) or not MIN_PLAYERS <= count <= self.max_players:
            raise InputError(
                f"{self.preset} is for {MIN_PLAYERS} to {self.max_players} players, not {quoted(players)}."
            )
        return count

    def spelled(self, name: str) -> Any:
        """An option's value as a rule file would give it."""
        value = getattr(self, name)
        if name == "points":
            return dict(zip(RANK_NAMES, value, strict=True))
        return "off" if value is None else value

    def changes(self) -> dict[str, Any]:
        """The options that differ from the preset, as a rule file would give them."""
        preset = PRESETS[self.preset]
        changed = {
            name: self.spelled(name) for name in self.options if self.spelled(name) != preset.spelled(name)
        }
        if "points" in changed:
            usual = preset.spelled("points")
            changed["points"] = {rank: now for rank, now in changed["points"].items() if now != usual[rank]}
        return changed

    def settings(self) -> list[str]:
        """The changes as `--set` takes them."""
        changed = self.changes()
        by_rank = [f"points.{rank}={amount}" for rank, amount in changed.pop("points", {}).items()]
        return by_rank + [f"{name}={str(value).lower()}" for name, value in changed.items()]

    def arguments(self) -> list[str]:
        """The words that name these rules on a command line."""
        return [self.preset, *(word for setting in self.settings() for word in ("--set", setting))]

    @property
    def title(self) -> str:
        variant = self.preset.partition("-")[2]
        return GAME_TITLES[self.game] + (f", {variant}" if variant else "")

    def to_json(self) -> str | dict[str, Any]:
        """The preset's name, or an object with the preset and the changed options, for `load_rules`."""
        changed = self.changes()
        return {"preset": self.preset, **changed} if changed else self.preset

    def __str__(self) -> str:
        return f"{self.preset} ({', '.join(self.settings())})" if self.changes() else self.preset

    def __repr__(self) -> str:
        return f"load_rules({self.to_json()!r})"


@dataclass(frozen=True, repr=False)
class ScatRules(_RuleSet):
    """The rules of a Scat table. Make one with `load_rules`."""

    preset: str = "scat"
    game: str = "scat"
    lives: int = 3
    county: bool = True
    three_of_a_kind: float = 0
    failed_knock_lives: int = 2
    tied_knocker: str = "safe"
    min_knock: int = 0
    first_turn_knock: bool = True
    empty_stock: str = "showdown"

    jokers: ClassVar[int] = 0
    hand_size: ClassVar[int] = 3
    max_players: ClassVar[int] = 9
    cost_unit: ClassVar[str] = "lives"


@dataclass(frozen=True, repr=False)
class GolfRules(_RuleSet):
    """The rules of a Golf table, `game` being `golf4` or `golf6`. Make one with `load_rules`.

    `points` is by rank: 2 to 10, J, Q, K, A, joker. An option that the game lacks keeps its neutral value.
    """

    rounds: int = 9
    jokers: int = 2
    points: tuple[int, ...] = (2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 0, 1, -2)
    pairs: str = "columns"
    negative_pairs: str = "zero"
    four_alike: int | None = None
    failed_knock_points: int = 0
    toss_taken: bool = False
    opening_flips: int = 0
    flip_after_toss: bool = False
    last_turn: bool = False

    max_players: ClassVar[int] = 6
    cost_unit: ClassVar[str] = "points"

    @property
    def hand_size(self) -> int:
        """The cards in a layout."""
        return 4 if self.game == "golf4" else 6


Rules: TypeAlias = ScatRules | GolfRules
RulesSpec: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any]


def load_rules(spec: RulesSpec, options: Mapping[str, Any] | None = None) -> Rules:
    """The rules given by a preset's name, a TOML file, a mapping or other rules, with `options` changed.

    >>> load_rules("scat", {"min_knock": 21}).min_knock
    21
    """
    if isinstance(spec, ScatRules | GolfRules):
        rules = _checked(spec)
    elif isinstance(spec, os.PathLike) or (isinstance(spec, str) and _names_a_file(spec)):
        rules = _from_file(Path(spec))
    else:
        rules = rules_from_json(spec)
    return _with_options(rules, options) if options else rules


def rules_from_json(stored: object) -> Rules:
    """Read a preset's name or a mapping. Never opens a file, so it is safe for what a stranger sends."""
    if isinstance(stored, str):
        return _preset(stored)
    if not isinstance(stored, Mapping):
        raise InputError(f"rules must be a preset's name, or a preset with options, not {quoted(stored)}.")
    options = parsing.table(stored, "rules")
    if "preset" not in options:
        raise InputError(f"The rules need the key 'preset', one of: {', '.join(PRESETS)}.")
    return _with_options(_preset(options.pop("preset")), options)


def _names_a_file(spec: str) -> bool:
    name = parsing.word(spec)
    if _preset_name(name) in PRESETS:
        return False
    return name.endswith(".toml") or "/" in name or "\\" in name or os.path.isfile(spec)


def _from_file(path: Path) -> Rules:
    stored = text.read_toml(path)
    with text.located(path):
        parsing.check_format(stored.pop("format", RULE_FILE_FORMAT), RULE_FILE_FORMAT, "rule file")
        return rules_from_json(stored)


def _preset_name(name: object) -> str:
    return parsing.key_name(name).replace("_", "-")


def _preset(name: object) -> Rules:
    if _preset_name(name) not in PRESETS:
        raise unknown("preset", name, PRESETS)
    return PRESETS[_preset_name(name)]


@lru_cache(maxsize=256)
def _checked(rules: Rules) -> Rules:
    """Rules made by hand or with `dataclasses.replace` get the same checks as a file."""
    usual = _preset(rules.preset)
    changed = {name: value for name, value in vars(rules).items() if value != getattr(usual, name, None)}
    return _with_options(usual, changed)


def _with_options(rules: Rules, options: Mapping[str, Any]) -> Rules:
    for key, value in parsing.table(options, "options").items():
        name, dot, rank = key.partition(".")
        if dot and name == "points":
            key, value = name, {rank: value}
        if key not in rules.options:
            raise _no_such_option(rules, key)
        rules = replace(rules, **{key: rules.options[key].read(value, getattr(rules, key))})
    return rules


def _no_such_option(rules: Rules, name: str) -> InputError:
    if games := [game for game, options in OPTIONS.items() if name in options]:
        return InputError(
            f"{rules.preset} has no option {name!r}, which belongs to {' and '.join(games)}. "
            f"Choose from: {', '.join(rules.options)}."
        )
    return unknown("option", name, rules.options)


def _read_presets() -> tuple[dict[str, Rules], dict[str, str]]:
    stored = tomllib.loads((data_folder() / "presets.toml").read_text(encoding="utf-8"))
    presets, descriptions = {}, {}
    for name, options in stored["presets"].items():
        game, descriptions[name] = options.pop("game"), options.pop("description")
        presets[name] = _with_options((ScatRules if game == "scat" else GolfRules)(name, game), options)
    return presets, descriptions


PRESETS, PRESET_DESCRIPTIONS = _read_presets()
