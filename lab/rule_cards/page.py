"""A rule card as one printable page."""

from html import escape
from typing import Any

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
footer { margin-top: 1em; font-size: .8em; color: #333; overflow-wrap: anywhere }
"""


def _each(tag: str, texts: list[str], attributes: str = "") -> str:
    return "".join(f"<{tag}{attributes}>{escape(text)}</{tag}>" for text in texts)


def card_page(card: dict[str, Any]) -> str:
    """Of a card as `knocklab card --json` prints it."""
    rows = [_each("th", [f"{card['clue']}:", *card["steps"]], ' scope="col"')]
    rows += [
        _each("th", [turns], ' scope="row"') + _each("td", cells) for turns, cells in card["bars"].items()
    ]
    table = _each("caption", [card["heading"]]) + "".join(f"<tr>{row}</tr>" for row in rows)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_each('title', [card['title']])}<style>{_STYLE}</style></head><body>\n"
        f"{_each('h1', [card['title']])}\n{_each('p', [card['made_for']])}\n<table>{table}</table>\n"
        f"<ol>{_each('li', card['rules'])}</ol>\n<p><b>Example.</b> {escape(card['example'])}</p>\n"
        f"<footer>{_each('p', [card['worth'], *card['notices']])}"
        f"<p>Knock Lab plays it as {_each('code', [card['strategy']])}.</p></footer>\n"
        "</body></html>\n"
    )
