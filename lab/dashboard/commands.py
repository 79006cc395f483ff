"""The command line that does what the page does."""

import shlex
from collections.abc import Iterable

from lab.dashboard.settings import Settings


def command_line(command: str, settings: Settings, strategies: Iterable[str], **flags: object) -> str:
    rules = settings.rules
    changes = rules.changes()
    options = [f"points.{rank}={points}" for rank, points in changes.pop("points", {}).items()]
    options += [f"{name}={str(value).lower()}" for name, value in changes.items()]
    words = ["knocklab", command, rules.preset, *strategies]
    for option in options:
        words += ["--set", option]
    if settings.players != 2:
        flags["players"] = settings.players
    for name, value in (flags | {"seed": settings.seed}).items():
        words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return shlex.join(words)
