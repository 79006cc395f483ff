"""The `knocklab` command. Each name in `COMMANDS` is a module here with a function `command`.

Only the one asked for is imported. `--help` imports all, so they import pandas inside the function.
"""

import atexit
import codecs
import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from lab.cli.common import compiling_bar, notice
from sim.core.cards import SUIT_NAMES, SUIT_SYMBOLS
from sim.core.errors import InputError

# In the order that --help lists them.
COMMANDS = [
    "app",
    "tournament",
    "duel",
    "compare",
    "sweep",
    "run",
    "report",
    "advise",
    "review",
    "map",
    "card",
    "learn",
    "train",
    "exploit",
    "sample",
    "replay",
    "score",
    "strategies",
    "mix",
    "rules",
    "studies",
    "bench",
]

BAD_INPUT = 2
_PLAIN_SIGNS = str.maketrans(
    dict(zip(SUIT_SYMBOLS, SUIT_NAMES, strict=True))
    | dict(zip("−–·×’“”", '---x\'""', strict=True))
    | {"±": "+/-", "½": ".5", "…": "..."}
)
_STYLE: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None}


class _Command(TyperCommand):
    """Refuses a second value for a flag that takes one, where typer would silently keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given: list[Any] = self.make_parser(ctx).parse_args(list(args))[2]
        for flag in given:
            if given.count(flag) > 1 and not (flag.multiple or flag.is_flag):
                raise InputError(f"{flag.opts[0]} takes one value, but is given twice. Remove one of them.")
        return super().parse_args(ctx, args)


class _Commands(TyperGroup):
    """Loads a command when it is asked for, and ends any the same way on bad input."""

    def list_commands(self, ctx: Any) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: Any, name: str) -> Any:
        # For a mistyped name typer suggests the nearest of those loaded.
        for each in [name] if name in COMMANDS else COMMANDS:
            # A module named `app` would replace the `app` below when it is imported.
            module = import_module(f"lab.cli.{'dashboard' if each == 'app' else each}")
            alone, parsing = typer.Typer(**_STYLE), getattr(module, "PARSING", None)
            alone.command(each, cls=_Command, context_settings=parsing)(module.command)
            self.commands[each] = typer.main.get_command(alone)
        return self.commands.get(name)

    def invoke(self, ctx: Any) -> Any:
        try:
            with compiling_bar():
                return super().invoke(ctx)
        except InputError as error:
            notice(f"Error: {error}")
            raise typer.Exit(BAD_INPUT) from None
        except BrokenPipeError:  # The reader, such as `head`, has enough.
            raise typer.Exit() from None


app = typer.Typer(
    name="knocklab",
    cls=_Commands,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    **_STYLE,
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"Knock Lab {version('knock-lab')}")
        raise typer.Exit


@app.callback()
def _knocklab(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Knock Lab: simulate, study and play Scat (31), Four-card Golf and Six-card Golf."""


def _plain_signs(error: Any) -> tuple[bytes, int]:
    """Spell what a stream's encoding lacks. On Windows a redirected one has no suits and no minus sign."""
    lacking = error.object[error.start : error.end]
    return lacking.translate(_PLAIN_SIGNS).encode("ascii", "backslashreplace"), error.end


def main() -> None:
    """Run the command line."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    codecs.register_error("plain_signs", _plain_signs)
    for name in ("stdout", "stderr"):
        getattr(sys, name).reconfigure(errors="plain_signs")
    # Collecting every object on the way out would keep the prompt waiting.
    atexit.register(gc.freeze)
    try:
        try:
            app(prog_name="knocklab")
        finally:
            with suppress(BrokenPipeError):
                sys.stdout.flush()
    except OSError as error:  # such as a full disk
        notice(f"Error: {error}")
        sys.exit(1)
    finally:
        # Python would complain of what could not be written when it flushes once more at exit.
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
