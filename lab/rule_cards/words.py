"""A rule card in words."""

from itertools import groupby
from typing import NamedTuple

from lab.rule_cards.card import RuleCard
from lab.rule_cards.games import CardRules, cards_of
from sim.games.registry import game_of
from sim.games.shipped_cards import STAGES
from sim.rules import Rules
from sim.strategies.roster import find_strategy

PLAYING = "Drawing and discarding"
_LONG_ROUND = 30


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
    notices: list[str]


def wording_of(card: RuleCard, played: Rules | None = None, players: int = 2) -> CardWords:
    """The words are for the rules `played`: where those forbid a knock, the card does not ask for it."""
    rules, game, act = card.rules, cards_of(played or card.rules), game_of(card.rules).end_verb
    (measure, knocking, playing), digits = game.words(card.settings), game.digits
    low, high = sorted(end if card.gives_up >= 0 else -end for end in card.ci)
    verb = "gives up" if card.gives_up >= 0 else "gains"
    cost = (
        f"Against expert this card {verb} {abs(card.gives_up):.{digits}f} {rules.cost_unit} a round "
        f"(95% interval {low:.{digits}f} to {high:.{digits}f}, "
        f"from {card.rounds:,} two-player rounds of {rules if rules.changes() else rules.title})."
    )
    title, heading = f"{rules.title}: when to {act}", f"{act.capitalize()} on this {measure}"
    bars, notices = _bars(game, card.settings), _notices(card, played or rules, players)
    return CardWords(title, heading, game.clue, game.steps, bars, knocking, playing, cost, notices)


def _notices(card: RuleCard, played: Rules, players: int) -> list[str]:
    """Where the table is not the card's, or not one that the expert was trained for."""
    if players == 2 and played == card.rules and not played.changes():
        return []  # Loading the expert would take longer than all the rest.
    made_for = card.rules if card.rules.changes() else f"the usual rules of {card.rules.title}"
    notices = [f"This card was made for two players and {made_for}."] * (players != 2 or played != card.rules)
    expert = find_strategy(played, "expert", players)
    return [*notices, expert.notice] if expert.notice else notices


def _bars(game: CardRules, settings: dict[str, int]) -> dict[str, list[str]]:
    """Neighbouring turns with the same bars share a row."""

    def row(turn: int) -> list[str]:
        usual = settings[STAGES[game.stage(turn)]]
        bars = (game.bar(turn, usual, usual + settings["shift"] * step) for step in range(len(game.steps)))
        return ["never" if bar is None else str(bar).replace("-", "−") for bar in bars]

    rows = {}
    for bars, run in groupby(range(1, _LONG_ROUND + 1), row):
        first, *_, last = [*run] * 2
        if last == _LONG_ROUND:
            rows["Any turn" if first == 1 else f"Turn {first} on"] = bars
        else:
            rows[f"Turn {first}" if first == last else f"Turns {first}–{last}"] = bars
    return rows
