"""A rule card for one table: its words, and what it is worth."""

from dataclasses import dataclass, fields
from functools import cached_property
from itertools import groupby
from typing import Any

from lab.house_rules import in_words
from lab.rule_cards.game_cards import Settings, Wording, fitting_of, wording_of
from lab.rule_cards.page import card_html, card_page, card_text
from sim.core.errors import InputError
from sim.games.registry import game_of
from sim.games.turns_and_rivals import own_turns
from sim.play.round import Round
from sim.rules import Rules, load_rules
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Player

RIVALS = {"casual": "casual", "good": "lookahead", "expert": "expert"}
"""The kinds of rivals, and the strategies that stand for them."""
LONG_ROUND = 30
EXAMPLE_DEALS, EXAMPLE_TURNS = 12, 10
WORDS = "strategy title made_for headline heading clue steps bars rules example worth notices"


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@dataclass(frozen=True, repr=False)
class RuleCard:
    """The card for a table of `players`, with the strategy `against` in the other seats.

    It wins `match_share` of the matches there, and `threshold_share` at a table of the toughest fixed
    threshold. `gives_up` is the edge that a table of `expert` has over it. Intervals are 95%.
    """

    rule_set: Rules
    players: int
    against: str
    seed: int
    arguments: tuple[int, ...]
    match_share: float
    match_share_ci: tuple[float, float]
    matches: int
    toughest_threshold: int
    threshold_share: float
    threshold_share_ci: tuple[float, float]
    gives_up: float
    ci: tuple[float, float]
    rounds: int
    thresholds: tuple[Any, ...] = ()
    """The limit and the weight of each fixed threshold that the fit played too. `against` weighs 1."""

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "RuleCard":
        figures = {field.name: _frozen(stored[field.name]) for field in fields(cls) if field.name in stored}
        return cls(load_rules(stored["rules"]), **figures)

    def _figures(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    def to_stored(self) -> dict[str, Any]:
        return {"rules": self.rule_set.to_json(), **self._figures()}

    def to_json(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in WORDS.split()} | self._figures()

    @property
    def strategy(self) -> str:
        """A name for the card that any command accepts."""
        return "card:" + ",".join(map(str, self.arguments))

    @cached_property
    def _player(self) -> Player:
        return find_strategy(self.rule_set, self.strategy, self.players)

    @property
    def _settings(self) -> Settings:
        names = [parameter.name for parameter in self._player.strategy.parameters]
        return dict(zip(names, self.arguments, strict=True))

    @cached_property
    def _words(self) -> Wording:
        return wording_of(self.rule_set, self.players, self._settings)

    @property
    def on_any_score(self) -> Player:
        """The card as it would play if every score were in its table."""
        opened = self._settings | fitting_of(self.rule_set, self.players).any_score()
        return self._player.with_arguments(list(opened.values()))

    @property
    def title(self) -> str:
        return f"{self.rule_set.title}: when to {game_of(self.rule_set).end_verb}"

    @property
    def made_for(self) -> str:
        kind = next((kind for kind, strategy in RIVALS.items() if strategy == self.against), None)
        rivals = f"{kind} rivals" if kind else f"rivals who play {self.against}"
        return f"For {self.players} players, against {rivals}. {in_words(self.rule_set)}"

    @property
    def headline(self) -> str:
        return self._words.headline()

    @property
    def heading(self) -> str:
        return self._words.heading

    @property
    def clue(self) -> str:
        return self._words.clue

    @property
    def steps(self) -> tuple[str, ...]:
        return self._words.steps

    @property
    def bars(self) -> dict[str, list[str]]:
        """A row for each span of one's own turns, with a cell for each of the `steps` of the `clue`."""
        rows = {}
        for cells, run in groupby(range(1, LONG_ROUND + 1), self._words.cells):
            first, *_, last = [*run] * 2
            if last == LONG_ROUND:
                rows["Any turn" if first == 1 else f"Turn {first} on"] = cells
            else:
                rows[f"Turn {first}" if first == last else f"Turns {first}–{last}"] = cells
        return rows

    @property
    def rules(self) -> list[str]:
        return self._words.rules()

    @property
    def worth(self) -> str:
        own, least = round(100 * self.match_share), round(100 * self.threshold_share)
        toughest = self._words.threshold(self.toughest_threshold)
        intervals = ((own, self.match_share_ci), (least, self.threshold_share_ci))
        margin = max(abs(100 * end - shown) for shown, ends in intervals for end in ends)
        return (
            f"It wins {own} matches in 100 at this table, where {100 / self.players:.0f} is an even share. "
            f"Against the toughest one-number rule found, “{toughest}”, it wins {least}. "
            f"Both figures are give or take {max(round(margin), 1)} (95% sure)."
        )

    @property
    def notices(self) -> list[str]:
        """Where `expert`, which the card was measured against, plays outside its training."""
        if not self.rule_set.changes():
            return []  # Loading the expert would take longer than all the rest.
        notice = find_strategy(self.rule_set, "expert", self.players).notice
        return [notice] if notice else []

    @cached_property
    def example(self) -> str:
        position = self._example_position()
        return f"{self._words.scene(position)} {self.says(position)}"

    def _example_position(self) -> Round:
        """The first in which the card ends a round by choice, or failing that an opening turn."""
        for deal in range(EXAMPLE_DEALS):
            played = Round(self.rule_set, self.players, seed=0, deal=deal)
            while played.knocker is None and not played.over and own_turns(played.view()) < EXAMPLE_TURNS:
                before = played.copy()
                played.play(self.move(played))
                if played.knocker is not None:
                    return before
        return Round(self.rule_set, self.players, seed=0)

    def move(self, position: Round) -> str:
        """The card's move, in the words of a record."""
        if position.rules.game != self.rule_set.game:
            raise InputError(f"This card is for {self.rule_set.game}, not {position.rules.game}.")
        return self._player.move(position)

    def says(self, position: Round) -> str:
        """What the card tells the player to move, and why."""
        return self._words.reason(position, self.move(position))

    def page(self) -> str:
        """One page of HTML to print, which needs no other file."""
        return card_page(self.to_json())

    def __repr__(self) -> str:
        return "\n".join([card_text(self.to_json()), *self.notices])

    def _repr_html_(self) -> str:
        return f"<div>{card_html(self.to_json())}</div>"
