"""A rule card at one table: its words, and what it is worth there."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from lab.house_rules import in_words
from lab.rule_cards.page import card_html, card_page, card_text
from lab.rule_cards.phrases import joined
from lab.rule_cards.words import CardWords, card_words
from lab.strategy_names import rivals_in_words
from sim.core.moves import Move
from sim.play.round import Round
from sim.rules import Rules, load_rules
from sim.strategies.cards.card import Card
from sim.strategies.cards.names import name_of
from sim.strategies.rivals import USUAL_RIVAL, Rivals, find_rivals
from sim.strategies.roster import find_strategy

Interval = tuple[float, float]
WORDS = "strategy title made_for headline heading clue steps bars rules notes example worth notices"
FIGURES = (
    "match_share match_share_ci matches toughest_threshold threshold_share threshold_share_ci "
    "gives_up ci rounds"
)


class Misjudged(NamedTuple):
    """What the card wins if the rivals are really of this kind."""

    against: str
    match_share: float
    match_share_ci: Interval


class Change(NamedTuple):
    """The one change that gains most, and what it wins. There is no `card` if none clearly gains."""

    words: str
    match_share: float
    match_share_ci: Interval
    card: Card | None

    def to_json(self) -> dict[str, Any]:
        return dict(zip(self._fields[:-1], self, strict=False), strategy=self.card and name_of(self.card))


class Comparison(NamedTuple):
    """With the lab's card, on the same deals. `difference` is this card's share less the lab's."""

    lab_share: float
    lab_share_ci: Interval
    difference: float
    difference_ci: Interval
    sentence: str


def _frozen(value: Any) -> Any:
    return tuple(value) if isinstance(value, list) else value


@dataclass(frozen=True, repr=False)
class RuleCard:
    """The `card` at a table of `players`, with `against` in the other seats.

    It wins `match_share` of the matches there, and `threshold_share` at a table of the toughest fixed
    threshold. `gives_up` is the edge that a table of `expert` has over it. Intervals are 95%.
    """

    rule_set: Rules
    card: Card
    players: int
    against: str | tuple[str, ...]
    seed: int
    misjudged: tuple[Misjudged, ...]
    match_share: float
    match_share_ci: Interval
    matches: int
    toughest_threshold: int
    threshold_share: float
    threshold_share_ci: Interval
    gives_up: float
    ci: Interval
    rounds: int
    comparison: Comparison | None = None
    """This and the next are for a card that was tried, and not fitted."""
    best_change: Change | None = None
    _rivals: Rivals | None = field(default=None, compare=False)

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], rivals: Rivals | None = None) -> "RuleCard":
        """Without `rivals`, they are found by their names when they are first needed."""
        numbers = {name: _frozen(stored[name]) for name in ("players", "against", "seed", *FIGURES.split())}
        others = tuple(
            Misjudged(*(_frozen(each[name]) for name in Misjudged._fields))
            for each in stored.get("misjudged", ())
        )
        return cls(
            load_rules(stored["rules"]),
            Card.from_json(stored["card"]),
            misjudged=others,
            _rivals=rivals,
            **numbers,
        )

    def _figures(self) -> dict[str, Any]:
        against = list(self.against) if isinstance(self.against, tuple) else self.against
        return {
            **{"players": self.players, "against": against, "seed": self.seed, "card": self.card.to_json()},
            **{name: getattr(self, name) for name in FIGURES.split()},
            "misjudged": [each._asdict() for each in self.misjudged],
        }

    def to_stored(self) -> dict[str, Any]:
        return {"rules": self.rule_set.to_json(), **self._figures()}

    def to_json(self) -> dict[str, Any]:
        found = {name: getattr(self, name) for name in WORDS.split()} | self._figures()
        if self.comparison and self.best_change:
            found |= {"comparison": self.comparison._asdict(), "best_change": self.best_change.to_json()}
        return found

    @cached_property
    def rivals(self) -> Rivals:
        return self._rivals or find_rivals(self.rule_set, self.against, self.players)

    @cached_property
    def words(self) -> CardWords:
        return card_words(self.card, self.rule_set, self.players)

    @property
    def strategy(self) -> str:
        """A name for the card that any command accepts."""
        return self.words.player.spec

    @property
    def title(self) -> str:
        return f"{self.rule_set.title}: when to {self.words.verb}"

    @property
    def made_for(self) -> str:
        seats = (self.against,) if isinstance(self.against, str) else self.against
        rivals = rivals_in_words(self.rule_set, seats * ((self.players - 1) // len(seats)))
        return f"For {self.players} players, against {rivals}. {in_words(self.rule_set)}"

    @property
    def headline(self) -> str:
        return self.words.headline

    @property
    def heading(self) -> str:
        return self.words.heading

    @property
    def clue(self) -> str:
        return self.words.clue

    @property
    def steps(self) -> tuple[str, ...]:
        return self.words.steps

    @property
    def bars(self) -> dict[str, list[str]]:
        return self.words.bars

    @property
    def rules(self) -> list[str]:
        return self.words.rules

    @property
    def notes(self) -> list[str]:
        return self.words.notes

    @property
    def example(self) -> str:
        return self.words.example

    @property
    def worth(self) -> str:
        shares = [(self.match_share, self.match_share_ci), (self.threshold_share, self.threshold_share_ci)]
        shares += [(each.match_share, each.match_share_ci) for each in self.misjudged]
        own, least, *others = shown = [round(100 * share) for share, _ in shares]
        margin = max(
            abs(100 * end - figure) for figure, (_, ends) in zip(shown, shares, strict=True) for end in ends
        )
        wins = [
            f"{figure} against {rivals_in_words(self.rule_set, [each.against] * (self.players - 1))}"
            for figure, each in zip(others, self.misjudged, strict=True)
        ]
        toughest = self.words.threshold(self.toughest_threshold)
        return (
            f"It wins {own} matches in 100 at this table, where {100 / self.players:.0f} is an even share. "
            + (f"If you have misjudged your rivals, it wins {joined(wins, 'and')}. " if wins else "")
            + f"Against the toughest fixed rule found, “{toughest}”, it wins {least}. Each figure "
            f"is give or take {max(round(margin), 1)} (95% sure)."
        )

    @property
    def notices(self) -> list[str]:
        """Where a rival, or `expert`, which the card was measured against too, is out of its element."""
        if self.against == USUAL_RIVAL and not self.rule_set.changes():
            return []  # Loading the expert would take longer than all the rest.
        notices = [find_strategy(self.rule_set, "expert", self.players).notice, *self.rivals.notices]
        return list(dict.fromkeys(filter(None, notices)))

    def move(self, position: Round) -> Move:
        """The card's move, in the words of a record."""
        return self.words.move(position)

    def says(self, position: Round) -> str:
        """What the card tells the player to move, and why."""
        return self.words.says(position)

    def page(self) -> str:
        """One page of HTML to print, which needs no other file."""
        return card_page(self.to_json())

    def __repr__(self) -> str:
        return "\n".join([card_text(self.to_json()), *self.notices])

    def _repr_html_(self) -> str:
        return f"<div>{card_html(self.to_json())}</div>"
