"""A rule card in words, and as one printable page."""

from html import escape
from itertools import groupby
from typing import NamedTuple

from lab.advice.rule_cards import RuleCard
from sim.golf.reading import FAIR_CARD
from sim.golf.rule_card import stage_of
from sim.golf.scoring import mean_card
from sim.rules import GolfRules
from sim.scat.rule_card import HIGH_CARD

_GAMES = {"scat": "Scat (31)", "golf4": "Four-card Golf", "golf6": "Six-card Golf"}
PLAYING = "Drawing and discarding"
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
    knocking: list[str]
    playing: list[str]
    cost: str


def _moved(points: int, when: str) -> list[str]:
    """A rule that adds or subtracts, unless there is nothing to it."""
    return [f"{'Add' if points > 0 else 'Subtract'} {abs(points)} {when}."] * bool(points)


def _scat_rules(settings: dict[str, int]) -> tuple[list[str], list[str]]:
    shift, deny = settings["shift"], settings["deny"]
    knocking = _moved(shift, "if your rival holds a card from the pile" + ", but stop at 30" * (shift > 0))
    discarding = "Discard the card that leaves your highest score; if several do, the lowest."
    if deny:
        discarding += (
            f" Until someone knocks, count that score {deny} less if the card is a {HIGH_CARD} or higher in "
            "the suit that your rival picks up."
        )
    taking = f"Take the top discard if it gains {settings['take']} or more, or lets you knock next turn."
    return [*knocking, "Never knock when the top discard would give you 31."], [taking, discarding]


def _golf_rules(rules: GolfRules, settings: dict[str, int]) -> tuple[list[str], list[str]]:
    six_cards = rules.game == "golf6"
    counting = f"Your count is your score with {mean_card(rules)} for each card that you have not seen."
    counting += " Your lead is your rival's count less yours." * settings["by_lead"]
    clue = "face-down card of your rival's but one" if six_cards else "card that your rival took and holds"
    knocking = [*_moved(settings["shift"], f"for each {clue}, up to two"), counting]
    knocking += ["Until a swap gets you there, keep your last card face down."] * six_cards
    unseen = "for covering a card that you have not seen"
    unseen += f", unless its column shows a card above {FAIR_CARD}" * six_cards
    times = {1: "", 2: "twice ", 3: "three times "}.get(settings["deny"])
    habits = [
        *_moved(settings["cover"], unseen),
        *_moved(-settings["wait"], "for replacing a card whose column is still half hidden"),
        *[f"If your discard pairs a card of your rival's, subtract {times}its points."] * (times is not None),
    ]
    worth = "A swap is worth what it takes off your count."
    playing = [
        " ".join([worth, *habits]),
        f"Take the top discard if it is worth {settings['take']} or more. Make the swap that is worth most, "
        "or toss if that is worth as much.",
    ]
    if habits and (rules.last_turn or not six_cards):
        playing.append("On a last turn, add and subtract nothing.")
    playing += ["Turn up a card in a new column, or else in your highest card's column."] * six_cards
    return knocking, playing


def card_words(card: RuleCard) -> CardWords:
    rules, settings = card.rules, card.settings
    if not isinstance(rules, GolfRules):
        heading, (knocking, playing) = "Knock on this score or more", _scat_rules(settings)
    else:
        heading, (knocking, playing) = "Knock on this count or less", _golf_rules(rules, settings)
        if rules.game == "golf6":
            heading = "Go out on this " + ("lead or more" if settings["by_lead"] else "count or less")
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
        knocking,
        playing,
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
        turns = "Any" if (first, last) == (1, _LONG_ROUND) else turns
        never = bar == (31 if card.rules.game == "scat" else -60)
        columns.append((turns, "never" if never else str(bar).replace("-", "−")))
    return columns


def _listed(rules: list[str]) -> str:
    return "<ul>" + "".join(f"<li>{escape(rule)}</li>" for rule in rules) + "</ul>"


def _bar_table(bars: list[tuple[str, str]]) -> str:
    cells = "".join(f"<td>{escape(bar)}</td>" for _, bar in bars)
    if len(bars) == 1:
        return f"<table><tr>{cells}</tr></table>"
    turns = "".join(f'<th scope="col">{escape(turn)}</th>' for turn, _ in bars)
    rows = f'<tr><th scope="row">Your turn</th>{turns}</tr><tr><th scope="row">Bar</th>{cells}</tr>'
    return f"<table>{rows}</table>"


def card_page(card: RuleCard) -> str:
    """A page of HTML that needs no other file."""
    words = card_words(card)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(words.title)}</title><style>{_STYLE}</style></head><body>\n"
        f"<h1>{escape(words.title)}</h1>\n<h2>{escape(words.heading)}</h2>\n"
        f"{_bar_table(words.bars)}\n"
        f"{_listed(words.knocking)}\n<h2>{PLAYING}</h2>\n{_listed(words.playing)}\n"
        f"<footer><p>{escape(words.cost)}</p>"
        f"<p>Knock Lab plays it as <code>{card.strategy}</code>.</p></footer>\n"
        "</body></html>\n"
    )
