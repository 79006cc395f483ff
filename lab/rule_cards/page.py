"""A rule card laid out: as text, for a notebook, and as one printable page. Each takes the card's JSON."""

import textwrap
from functools import partial
from html import escape
from typing import Any

from sim.core.files import opening_with

PRINTED_CARD = opening_with("printed card", rb"<!doctype html>.*<p>Knock Lab plays it as ")

_STYLE = """
@page { margin: 15mm }
body { font: 12.5pt/1.35 Georgia, serif; color: #111; background: #fff; max-width: 170mm; margin: 1.2em auto;
  padding: 0 .8em }
h1 { font-size: 1.7em; margin: 0; border-bottom: 3px solid #0B7A55 }
p { margin: .6em 0 }
table { border-collapse: collapse; width: 100%; text-align: center }
caption { font-size: 1.15em; font-weight: bold; text-align: left; margin: .3em 0 }
th, td { border: 1px solid #555; padding: .25em }
td { font-size: 1.3em; font-weight: bold }
ol { padding-left: 1.4em }
li { margin: .35em 0 }
.notes { font-size: .85em }
footer { margin-top: 1em; font-size: .8em; color: #333; overflow-wrap: anywhere }
"""


def _each(tag: str, texts: list[str], attributes: str = "") -> str:
    return "".join(f"<{tag}{attributes}>{escape(text)}</{tag}>" for text in texts)


def table_rows(card: dict[str, Any]) -> list[list[str]]:
    """The knock table, with its headings first."""
    heads = [card["clue"] and f"{card['clue']}:", *card["steps"]]
    return [heads, *([turns, *cells] for turns, cells in card["bars"].items())]


def _tried(card: dict[str, Any]) -> list[str]:
    if "best_change" not in card:
        return []
    change = card["best_change"]
    if not change["strategy"]:
        return [card["comparison"]["sentence"], change["words"]]
    wins = f"The one change that gains most would win {100 * change['match_share']:.1f}."
    return [card["comparison"]["sentence"], f"{wins} {change['words']}"]


def card_text(card: dict[str, Any], width: int = 100) -> str:
    wrapped, rows = partial(textwrap.fill, width=width), table_rows(card)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    rules = [
        wrapped(f"{number}. {rule}", subsequent_indent="   ") for number, rule in enumerate(card["rules"], 1)
    ]
    parts = [
        [card["title"], wrapped(card["made_for"])],
        [card["heading"], *(f"   {row}" for row in table)],
        rules,
        [wrapped(" ".join(card["notes"]))],
        [wrapped(f"Example. {card['example']}")],
        [wrapped(card["worth"])],
        list(map(wrapped, _tried(card))),
        [f"As a strategy it is {card['strategy']}"],
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def card_html(card: dict[str, Any]) -> str:
    heads, *rows = table_rows(card)
    lines = [_each("th", heads, ' scope="col"')]
    lines += [_each("th", [turns], ' scope="row"') + _each("td", cells) for turns, *cells in rows]
    table = _each("caption", [card["heading"]]) + "".join(f"<tr>{line}</tr>" for line in lines)
    return (
        f"{_each('p', [card['made_for']])}\n<p><b>{escape(card['headline'])}</b></p>\n"
        f"<table>{table}</table>\n"
        f'<ol>{_each("li", card["rules"])}</ol>\n<p class="notes">{escape(" ".join(card["notes"]))}</p>\n'
        f"<p><b>Example.</b> {escape(card['example'])}</p>\n"
        f"<footer>{_each('p', [card['worth'], *_tried(card), *card['notices']])}"
        f"<p>Knock Lab plays it as {_each('code', [card['strategy']])}.</p></footer>\n"
    )


def card_page(card: dict[str, Any]) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_each('title', [card['title']])}<style>{_STYLE}</style></head><body>\n"
        f"{_each('h1', [card['title']])}\n{card_html(card)}</body></html>\n"
    )
