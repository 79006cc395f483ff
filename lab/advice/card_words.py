"""A rule card in words."""

from itertools import groupby
from typing import NamedTuple

from lab.advice.rule_cards import RuleCard, card_parameters
from sim.games.golf.rules import GolfRules
from sim.games.golf.strategies.outlook import FAIR_CARD
from sim.games.golf.strategies.rule_card import stage_of
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import BEST_SCORE
from sim.games.scat.strategies.rule_card import HIGH_CARD
from sim.games.shipped_cards import STAGES
from sim.rules import Rules

PLAYING = "Drawing and discarding"
_LONG_ROUND = 30
# What moves the bar, and its steps.
_CLUES = {
    "scat": ("Rival holds from the pile", ("nothing", "any card")),
    "golf4": ("Rival holds from the pile", ("nothing", "1 card", "2 or more")),
    "golf6": ("Rival has face down", ("1 card", "2 cards", "3 or more")),
}


class CardWords(NamedTuple):
    """`bars` has a row for each span of turns, and in it a bar for each of the `steps` of the `clue`."""

    title: str
    heading: str
    clue: str
    steps: tuple[str, ...]
    bars: dict[str, list[str]]
    knocking: list[str]
    playing: list[str]
    cost: str


def wording_of(card: RuleCard, played: Rules | None = None) -> CardWords:
    """Where the rules `played` forbid a knock, the card does not ask for it."""
    rules, settings = card.rules, card.settings
    act = "go out" if rules.game == "golf6" else "knock"
    if isinstance(rules, GolfRules):
        measure = "lead or more" if settings["by_lead"] else "count or less"
        knocking, playing = _golf_knocking(rules, settings), _golf_playing(rules, settings)
    else:
        measure = "score or more"
        knocking, playing = ["Never knock when the top discard would give you 31."], _scat_playing(settings)
    digits = 2 if isinstance(rules, GolfRules) else 3
    cost = (
        f"Against expert this card gives up {card.gives_up:.{digits}f} {rules.cost_unit} a round "
        f"(95% interval {card.ci[0]:.{digits}f} to {card.ci[1]:.{digits}f}, "
        f"from {card.rounds:,} two-player rounds of {rules})."
    )
    title, heading = f"{rules.title}: when to {act}", f"{act.capitalize()} on this {measure}"
    bars = _bars(played or rules, settings)
    return CardWords(title, heading, *_CLUES[rules.game], bars, knocking, playing, cost)


def _bars(rules: Rules, settings: dict[str, int]) -> dict[str, list[str]]:
    """Neighbouring stages with the same bar share a row."""
    game, shift, rows = rules.game, settings["shift"], {}
    allowed = card_parameters(rules)[STAGES[0]]
    by_turn = {turn: settings[STAGES[stage_of(turn, game == "golf6")]] for turn in range(1, _LONG_ROUND + 1)}
    if isinstance(rules, ScatRules) and not rules.first_turn_knock:
        by_turn[1] = BEST_SCORE
    for _, run in groupby(by_turn, by_turn.get):
        first, *_, last = [*run] * 2
        if last == _LONG_ROUND:
            turns = "Any turn" if first == 1 else f"Turn {first} on"
        else:
            turns = f"Turn {first}" if first == last else f"Turns {first}–{last}"
        moved = [by_turn[first] + shift * step for step in range(len(_CLUES[game][1]))]
        if isinstance(rules, ScatRules):
            moved = [max(min(each, max(by_turn[first], BEST_SCORE - 1)), rules.min_knock) for each in moved]
            moved = moved if rules.first_turn_knock or first > 1 else [BEST_SCORE] * len(moved)
        never = by_turn[first] in (allowed.low, allowed.high) and game != "scat"
        rows[turns] = [
            "never" if never or (game, each) == ("scat", BEST_SCORE) else str(each).replace("-", "−")
            for each in moved
        ]
    return rows


def _scat_playing(settings: dict[str, int]) -> list[str]:
    discarding = "Discard the card that leaves your highest score; if several do, the lowest."
    if settings["deny"]:
        discarding += (
            f" But until someone knocks, give up as much as {settings['deny']} points rather than throw a "
            f"{HIGH_CARD} or higher in the suit that your rival picks up."
        )
    return [
        f"Take the top discard if it gains {settings['take']} or more, or brings you to the bar.",
        discarding,
    ]


def _golf_knocking(rules: GolfRules, settings: dict[str, int]) -> list[str]:
    counting = f"Your count is your score with {rules.mean_card} for each card that you have not seen."
    counting += (
        " Your lead is your rival's count less yours; below zero, you are behind." * settings["by_lead"]
    )
    waiting = "Keep your last card face down unless the swap that covers it meets the bar."
    return [counting, waiting] if rules.game == "golf6" else [counting]


def _golf_playing(rules: GolfRules, settings: dict[str, int]) -> list[str]:
    six_cards, cover, wait = rules.game == "golf6", settings["cover"], settings["wait"]
    habits = []
    if cover:
        exception = f", unless its column shows a card above {FAIR_CARD}" * six_cards
        habits.append(
            f"{'Add' if cover > 0 else 'Subtract'} {abs(cover)} if it covers an unseen card{exception}."
        )
    if wait:
        habits.append(f"Subtract {wait} if it replaces a card whose partner is still face down.")
    if settings["deny"]:
        times = ("", "twice ", "three times ")[settings["deny"] - 1]
        habits.append(f"If the card thrown would pair one of your rival's, subtract {times}its points.")
    if habits and (rules.last_turn or not six_cards):
        habits.append("On a last turn, add and subtract nothing.")
    playing = [
        " ".join(["A swap is worth what it takes off your count.", *habits]),
        f"Take the top discard if it is worth {settings['take']} or more. Make the swap that is worth most, "
        "or toss if that is worth as much.",
    ]
    return playing + ["Turn up a card in a new column, or else in your highest card's."] * six_cards
