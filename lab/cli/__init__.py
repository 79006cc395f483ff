"""The `knocklab` command. Each name in `COMMANDS` is a module here with a function `command`.

Those modules import the engine and pandas inside the function, so that `--help` needs neither.
"""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from lab.cli.common import notice
from sim.errors import InputError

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
    """Ends any command the same way on bad input or a closed pipe."""

    def invoke(self, ctx: Any) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except InputError as error:
            notice(f"Error: {error}")
            raise typer.Exit(BAD_INPUT) from None
        except BrokenPipeError:
            # The reader, such as `head`, has enough. Python would complain again when it flushes at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise typer.Exit() from None
        except OSError as error:  # such as a full disk
            notice(f"Error: {error}")
            raise typer.Exit(1) from None
        return result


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
    for stream in (sys.stdout, sys.stderr):
        # A redirected stream on Windows has no suit symbols, which must not end a finished run.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # Collecting numba's many objects on the way out would keep the prompt waiting.
    atexit.register(gc.freeze)
    app(prog_name="knocklab")
