"""A rule card in words, and as one printable page."""

from html import escape
from itertools import groupby
from typing import NamedTuple

from lab.advice.rule_cards import RuleCard
from sim.card_settings import STAGES
from sim.golf.rule_card import stage_of
from sim.round import Round
from sim.rules import GolfRules

_GAMES = {"scat": "Scat (31)", "golf4": "Four-card Golf", "golf6": "Six-card Golf"}
_LONG_ROUND = 30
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


class CardWords(NamedTuple):
    """`bars` pairs the player's own turns with the number for them."""

    title: str
    heading: str
    bars: list[tuple[str, str]]
    rules: list[str]
    cost: str


def card_words(card: RuleCard) -> CardWords:
    rules, (shift, take, *rest) = card.rules, card.arguments[len(STAGES) :]
    by_lead, more = bool(rest and rest[0]), "Add" if shift > 0 else "Subtract"
    if not isinstance(rules, GolfRules):
        heading = "Knock on this score or more"
        advice = [
            f"{more} {abs(shift)} for each card that your rival has picked up and still holds, up to two.",
            f"Take the top discard if it raises your score by {take} or more, or to the bar or above. "
            "Otherwise draw from the stock.",
            "Discard the card that leaves your highest score; if several do, the lowest of them.",
        ]
    else:
        guess = Round(rules, seed=0).view().guess  # type: ignore[union-attr]
        if rules.game == "golf4":
            heading, clue = (
                "Knock on this count or less",
                "card that your rival has picked up and still holds",
            )
        else:
            heading = "Go out only " + ("with this lead or more" if by_lead else "on this count or less")
            clue = "face-down card that your rival has beyond the first"
        advice = [
            f"{more} {abs(shift)} for each {clue}, up to two.",
            f"Your count is your score with {guess} for each card that you have not seen."
            + " Your lead is your rival's count less yours after the swap." * by_lead,
            f"Take the top discard if it lowers your count by {take} or more. Otherwise draw from the stock.",
            "Swap a card in where it lowers your count most. If it lowers it nowhere, toss it.",
        ]
        if rules.game == "golf6":
            advice.append(
                "Until you reach the bar, keep your last card face down"
                + (" if you can swap elsewhere without harm." if rules.flip_after_toss else ".")
                + " Turn cards up in the order of the slots."
            )
    unit, digits = ("points", 2) if isinstance(rules, GolfRules) else ("lives", 3)
    cost = (
        f"Against expert this card gives up {card.gives_up:.{digits}f} {unit} a round (95% interval "
        f"{card.ci[0]:.{digits}f} to {card.ci[1]:.{digits}f}, "
        f"from {card.rounds:,} two-player rounds of {rules})."
    )
    return CardWords(
        f"{_GAMES[rules.game]}: when to {'go out' if rules.game == 'golf6' else 'knock'}",
        heading,
        _bars(card),
        advice[not shift :],
        cost,
    )


def _bars(card: RuleCard) -> list[tuple[str, str]]:
    """Neighbouring stages with the same bar share a column."""
    six_cards, columns = card.rules.game == "golf6", []
    for bar, run in groupby(
        range(1, _LONG_ROUND + 1), lambda turn: card.arguments[stage_of(turn, six_cards)]
    ):
        first, *_, last = [*run] * 2
        turns = f"{first} on" if last == _LONG_ROUND else str(first) if first == last else f"{first}–{last}"
        never = bar == (31 if card.rules.game == "scat" else -60)
        columns.append((turns, "never" if never else str(bar).replace("-", "−")))
    return columns


def card_page(card: RuleCard) -> str:
    """A page of HTML that needs no other file."""
    words = card_words(card)
    turns = "".join(f'<th scope="col">{escape(turn)}</th>' for turn, _ in words.bars)
    bars = "".join(f"<td>{escape(bar)}</td>" for _, bar in words.bars)
    rules = "".join(f"<li>{escape(rule)}</li>" for rule in words.rules)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(words.title)}</title><style>{_STYLE}</style></head><body>\n"
        f"<h1>{escape(words.title)}</h1>\n<h2>{escape(words.heading)}</h2>\n"
        f'<table><tr><th scope="row">Your turn</th>{turns}</tr>'
        f'<tr><th scope="row">Bar</th>{bars}</tr></table>\n'
        f"<ul>{rules}</ul>\n"
        f"<footer><p>{escape(words.cost)}</p>"
        f"<p>Knock Lab plays it as <code>{card.strategy}</code>.</p></footer>\n"
        "</body></html>\n"
    )
