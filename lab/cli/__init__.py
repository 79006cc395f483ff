"""The `knocklab` command. Each name in `COMMANDS` is a module here with a function `command`.

Those modules import the engine and pandas inside the function, so that `--help` needs neither.
"""

import atexit
import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lab.cli.common import compiling_bar, notice
from sim.core.errors import InputError

# In the order that --help lists them.
COMMANDS = [
    "app",
    "tournament",
    "duel",
    "sweep",
    "run",
    "report",
    "advise",
    "map",
    "card",
    "train",
    "exploit",
    "sample",
    "replay",
    "score",
    "strategies",
    "rules",
    "studies",
    "bench",
]

BAD_INPUT = 2


class _Commands(TyperGroup):
    """Ends any command the same way on bad input."""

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
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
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


for _name in COMMANDS:
    # A module named `app` would replace the `app` above when it is imported.
    _module = "dashboard" if _name == "app" else _name
    app.command(_name)(import_module(f"lab.cli.{_module}").command)


def main() -> None:
    """Run the command line."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
        # A redirected stream on Windows has no suit symbols, which must not end a finished run.
        getattr(sys, name).reconfigure(errors="replace")
    # Collecting numba's many objects on the way out would keep the prompt waiting.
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
