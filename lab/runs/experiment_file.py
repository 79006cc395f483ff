"""An experiment file: rules, entrants, a size, and a grid of settings to try them under."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from lab.runs.store import row_kinds
from lab.tournaments.entry import AskedSize, read_size
from lab.tournaments.setup import seed_or_fresh
from sim.core.cards import RANK_NAMES, parse_rank
from sim.core.errors import InputError, quoted, unknown
from sim.formats import parsing
from sim.formats.text import located, read_toml
from sim.rules import Rules, load_rules, rules_from_json

FORMAT = 1
MOST_POINTS = 999
KEYS = (
    "format",
    "title",
    "rules",
    "strategies",
    "players",
    "rounds",
    "matches",
    "precision",
    "seed",
    "rows",
    "grid",
)

Setting = bool | int | float | str


@dataclass(frozen=True)
class GridPoint:
    """One point of the grid, which is one tournament."""

    settings: dict[str, Setting]
    rules: Rules
    players: int


@dataclass(frozen=True)
class Experiment:
    path: Path
    title: str
    strategies: tuple[str, ...]
    asked_size: AskedSize
    seed: int | None
    rows: tuple[str, ...]
    points: tuple[GridPoint, ...]


def read_experiment(file: str | os.PathLike[str]) -> Experiment:
    """Read and check an experiment file. Paths in it start from its own folder."""
    path = Path(os.path.expanduser(file))
    stored = read_toml(path)
    with located(path):
        parsing.check_format(stored.get("format", FORMAT), FORMAT, "experiment")
        stored = parsing.mapping(stored, "An experiment", KEYS)
        grid = _read_grid(stored)
        if "rules" not in stored and "preset" not in grid:
            raise InputError("The key 'rules' is missing. Add a line such as rules = \"scat\".")
        if "strategies" not in stored:
            raise InputError(
                'The key \'strategies\' is missing. Add one such as strategies = ["random", "rising"].'
            )
        points = [
            _read_point(stored, dict(zip(grid, settings, strict=True)), path.parent)
            for settings in product(*grid.values())
        ]
        if len({(point.rules, point.players) for point in points}) < len(points):
            raise InputError("grid: A value is listed twice. Remove one of them.")
        rows = stored.get("rows", [])
        with located("rows"):
            kinds = row_kinds(_texts([rows] if isinstance(rows, str) else rows, "rows"))
        return Experiment(
            path=path,
            title=" ".join(str(stored.get("title", "")).split()) or path.stem,
            strategies=_texts(stored["strategies"], "strategies"),
            asked_size=read_size(stored.get("rounds"), stored.get("matches"), stored.get("precision")),
            seed=seed_or_fresh(stored["seed"]) if "seed" in stored else None,
            rows=tuple(kinds),
            points=tuple(points),
        )


def describe_settings(settings: Mapping[str, Setting]) -> str:
    return ", ".join(
        f"{name}={str(value).lower() if isinstance(value, bool) else value}"
        for name, value in settings.items()
    )


def _texts(listed: object, name: str) -> tuple[str, ...]:
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise InputError(f'{name} must be a list of names in quotes, like ["a", "b"], not {quoted(listed)}.')
    return tuple(each.strip() for each in listed)


def _read_grid(stored: dict[str, Any]) -> dict[str, list[Any]]:
    grid = parsing.mapping(stored.get("grid", {}), "grid")
    with located("grid"):
        if isinstance(grid.get("points"), dict):
            grid |= {f"points.{rank}": listed for rank, listed in grid.pop("points").items()}
        for name, listed in grid.items():
            # In the grid, `rounds` is Golf's option: the length of a match.
            if name in KEYS and name not in ("players", "rounds"):
                mend = (
                    "To vary the rules, list preset or an option"
                    if name == "rules"
                    else "Move it above [grid]"
                )
                raise InputError(f"{quoted(name)} cannot be part of the grid. {mend}.")
            if (
                not isinstance(listed, list)
                or not listed
                or any(isinstance(each, list | dict) for each in listed)
            ):
                raise InputError(
                    f"{name} must be a list of values to try, like [2, 3], not {quoted(listed)}."
                )
            if name == "points":
                raise InputError("Name the rank whose points vary, as in points.J = [10, 20].")
            rules = stored.get("rules")
            if (name == "players" and name in stored) or (isinstance(rules, dict) and name in rules):
                raise InputError(f"{name} is also set outside the grid. Remove one of them.")
        if "preset" in grid and not isinstance(stored.get("rules", {}), dict):
            raise InputError("preset is also set outside the grid, by rules. Remove one of them.")
        if (size := math.prod(map(len, grid.values()))) > MOST_POINTS:
            raise InputError(
                f"This makes {size:,} tournaments, and the limit is {MOST_POINTS}. List fewer values."
            )
    return grid


def _read_point(stored: dict[str, Any], settings: dict[str, Any], folder: Path) -> GridPoint:
    with located("rules"):
        spec = stored.get("rules", {})
        if "preset" in settings:
            base = rules_from_json(spec | {"preset": settings["preset"]})
        elif isinstance(spec, str) and spec.strip().lower().endswith(".toml"):
            base = load_rules(folder / os.path.expanduser(spec.strip()))
        else:
            base = rules_from_json(spec)
    with located("grid"):
        if "rounds" in settings and "rounds" not in base.options:
            raise InputError("The number of rounds to play cannot be part of the grid. Move it above [grid].")
        rules = load_rules(
            base, {key: value for key, value in settings.items() if key not in ("preset", "players")}
        )
    with located("players"):
        players = rules.check_players(settings.get("players", stored.get("players", 2)))
    return GridPoint({name: setting_of(name, rules, players) for name in settings}, rules, players)


def setting_of(name: str, rules: Rules, players: int) -> Setting:
    """A grid value as the rules understood it, however it was spelled."""
    if name.startswith("points.") and "points" in rules.options:
        return int(rules.spelled("points")[RANK_NAMES[parse_rank(name.removeprefix("points."))]])
    if name not in ("players", "preset", *rules.options):
        raise unknown("setting", name, rules.options)
    value: Setting = players if name == "players" else rules.spelled(name)
    return value
