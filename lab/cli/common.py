"""What every command shares: arguments, tables, JSON, notices and the progress bar."""

import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sim.core.errors import InputError, quoted
from sim.formats.parsing import key_name
from sim.jit.progress import watching
from sim.rules import PRESETS, Rules, load_rules

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress

MAX_SEED = 2**64 - 1

RulesArgument = Annotated[
    str, typer.Argument(metavar="RULES", help=f"A preset ({', '.join(PRESETS)}) or a TOML rule file.")
]
StrategiesArgument = Annotated[
    list[str], typer.Argument(metavar="STRATEGY...", help="Such as random, threshold:25 or mine.py:cautious.")
]
SetOption = Annotated[
    list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="Change one rule. May be repeated.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
SeedOption = Annotated[
    int | None,
    typer.Option(
        "--seed", metavar="S", min=0, max=MAX_SEED, help="Decides every deal. By default a fresh one."
    ),
]
UncompiledOption = Annotated[
    bool,
    typer.Option("--uncompiled", help="Run your own strategies as plain Python. Slow, but any code works."),
]
PlayersOption = Annotated[int, typer.Option("--players", metavar="N", help="Seats at a table.")]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNWRAPPED_WIDTH = 200


def option(metavar: str, meaning: str, **more: Any) -> Any:
    """A flag that is named after its parameter."""
    return typer.Option(metavar=metavar, help=meaning, **more)


def read_rules(spec: str, settings: Sequence[str] | None = None) -> Rules:
    """The rules that RULES and its `--set` flags describe."""
    options: dict[str, str] = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set needs option=value, such as --set lives=5, not {quoted(setting)}.")
        if key_name(name) in options:
            raise InputError(f"--set gives {quoted(name)} twice. Remove one of them.")
        options[key_name(name)] = value
    return load_rules(spec, options)


def console(*, stderr: bool = False) -> "Console":
    """A rich console that never reads text as markup or emoji codes. Style with `rich.text.Text`."""
    from rich.console import Console

    width = None if (sys.stderr if stderr else sys.stdout).isatty() else _UNWRAPPED_WIDTH
    return Console(stderr=stderr, width=width, markup=False, emoji=False, highlight=False)


def printable(text: object) -> str:
    """Text without the control characters by which a file could command the terminal."""
    return _CONTROL.sub("?", str(text))


def say(text: object = "") -> None:
    """Print a line for a person."""
    print(printable(text))


def notice(text: object) -> None:
    """Print a line on stderr, where it does not spoil JSON."""
    with suppress(OSError):  # The result may still have a reader.
        print(printable(text), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    """Print one line of strict JSON, in which a number that is not finite is null."""
    try:
        print(json.dumps(value, allow_nan=False))
    except ValueError:
        print(json.dumps(_finite(value), allow_nan=False))


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], *, title: str = "", right: Iterable[str] = ()
) -> None:
    """Print rows under headings. The columns named in `right` are aligned right, as numbers should be."""
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    numbers = set(right)
    for heading in headings:
        table.add_column(
            Text(printable(heading)), justify="right" if heading in numbers else "left", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    print_rich(*[Text(printable(title), style="bold")] * bool(title), table)


def print_rich(*parts: Any) -> None:
    """Print what rich can draw, without the spaces that it pads lines with."""
    screen = console()
    with screen.capture() as captured:
        for part in parts:
            screen.print(part)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


@cache
def _bars() -> "Progress":
    from rich import progress

    return progress.Progress(
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.completed:,.0f}", markup=False),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )


@contextmanager
def progress_bar(label: str = "Playing") -> Iterator[Callable[..., None]]:
    """Yield `report(done, total, label=None)`, which moves a bar on stderr if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    bars = _bars()
    task = bars.add_task(printable(label), total=None)
    bars.start()
    try:
        yield lambda done, total, label=None: bars.update(
            task, completed=done, total=total, description=label
        )
    finally:
        bars.remove_task(task)
        if not bars.tasks:
            bars.stop()


@contextmanager
def compiling_bar() -> Iterator[None]:
    """Explain any wait for the compiler: with a bar on a terminal, and elsewhere in a line."""
    with ExitStack() as shown:
        reports: list[Callable[..., None]] = []

        def watch(done: int, count: int, words: str) -> None:
            if not reports:
                reports.append(shown.enter_context(progress_bar()))
                if not sys.stderr.isatty():
                    notice(f"{words}.")
            reports[0](done, count, printable(words))
            if not words:
                reports.clear()
                shown.close()

        with watching(watch):
            yield
