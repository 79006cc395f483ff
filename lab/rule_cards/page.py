"""A rule card as one printable page."""

from html import escape

from lab.rule_cards.card import RuleCard
from lab.rule_cards.words import PLAYING, CardWords, wording_of
from sim.rules import Rules

_STYLE = """
@page { margin: 18mm }
body { font: 15pt/1.45 Georgia, serif; color: #111; background: #fff; max-width: 165mm; margin: 1.5em auto;
  padding: 0 .8em }
h1 { font-size: 1.7em; margin: 0 0 .6em; border-bottom: 3px solid #0B7A55 }
h2 { font-size: 1.15em; margin: 1em 0 .4em }
table { border-collapse: collapse; width: 100%; text-align: center }
th, td { border: 1px solid #555; padding: .35em }
td { font-size: 1.7em; font-weight: bold }
li { margin: .35em 0 }
footer { margin-top: 1.5em; font-size: .75em; color: #333 }
"""


def _listed(rules: list[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(rule)}</li>" for rule in rules) + "</ul>"


def _bar_table(words: CardWords) -> str:
    steps = "".join(f'<th scope="col">{escape(step)}</th>' for step in (f"{words.clue}:", *words.steps))
    rows = [
        f'<th scope="row">{escape(turns)}</th>' + "".join(f"<td>{escape(bar)}</td>" for bar in bars)
        for turns, bars in words.bars.items()
    ]
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in (steps, *rows)) + "</table>"


def card_page(card: RuleCard, played: Rules | None = None, players: int = 2) -> str:
    """A page of HTML that needs no other file."""
    words = wording_of(card, played, players)
    small_print = "".join(f"<p>{escape(text)}</p>" for text in (words.cost, *words.notices))
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(words.title)}</title><style>{_STYLE}</style></head><body>\n"
        f"<h1>{escape(words.title)}</h1>\n<h2>{escape(words.heading)}</h2>\n"
        f"{_bar_table(words)}\n"
        f"{_listed(words.knocking)}\n<h2>{PLAYING}</h2>\n{_listed(words.playing)}\n"
        f"<footer>{small_print}"
        f"<p>Knock Lab plays it as <code>{card.strategy}</code>.</p></footer>\n"
        "</body></html>\n"
    )
