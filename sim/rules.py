"""Finds the rules that a preset's name, a rule file or a mapping stands for."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias

from sim.core.amounts import listed
from sim.core.errors import InputError, quoted, unknown
from sim.formats import parsing, text
from sim.games.registry import GAMES, PRESETS
from sim.games.rules import Rules

__all__ = ["PRESETS", "RULES_VERSION", "Rules", "RulesSpec", "load_rules", "rules_from_json"]

RULES_VERSION = 1
"""Goes up when the same rules and moves would give another result, and never for speed."""
RULE_FILE_FORMAT = 1


RulesSpec: TypeAlias = Rules | str | os.PathLike[str] | Mapping[str, Any]


def load_rules(spec: RulesSpec, options: Mapping[str, Any] | None = None) -> Rules:
    """The rules given by a preset's name, a TOML file, a mapping or other rules, with `options` changed.

    >>> load_rules("scat", {"min_knock": 21}).min_knock
    21
    """
    if isinstance(spec, Rules):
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
    options = parsing.mapping(stored, "rules")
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
        for preset, rules in PRESETS.items():
            boxed = rules.presets[preset].follows
            if boxed and _letters(boxed) == _letters(parsing.word(name)):
                raise InputError(f"Use the preset {preset}, which follows the rules of {boxed}.")
        raise unknown("preset", name, PRESETS, _preset_called(name))
    return PRESETS[_preset_name(name)]


def _letters(name: str) -> str:
    return re.sub("[^a-z]", "", name.lower().replace("9", "nine"))


def _preset_called(name: object) -> str | None:
    """The first preset whose name and the start of whose description have these words, as Scat's have 31."""

    def words(text: str) -> set[str]:
        return set(re.findall("[a-z]+|[0-9]+", _preset_name(text).replace("thirty-one", "31")))

    asked = words(parsing.word(name))
    for preset, rules in PRESETS.items():
        if asked and asked <= words(f"{preset} {rules.description.partition(':')[0]}"):
            return preset
    return None


@lru_cache(maxsize=256)
def _checked(rules: Rules) -> Rules:
    """Rules made by hand or with `dataclasses.replace` get the same checks as a file."""
    usual = _preset(rules.preset)
    changed = {name: value for name, value in vars(rules).items() if value != getattr(usual, name, None)}
    return _with_options(usual, changed)


def _with_options(rules: Rules, options: Mapping[str, Any]) -> Rules:
    for key in parsing.mapping(options, "options"):
        name = key.partition(".")[0]
        games = [game.name for game in GAMES.values() if name in game.rules.options]
        if games and name not in rules.options:
            raise InputError(
                f"{rules.preset} has no option {name!r}, which belongs to {listed(games)}. "
                f"Choose from: {', '.join(rules.options)}."
            )
    return rules.with_options(options)
