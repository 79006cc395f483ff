"""What a game is. Shared code asks it for all that differs between games, and never tests its name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from sim.core.moves import DRAW, FLIP, PLACE, WITH_CARD, WITH_SLOT, Move, Verb
from sim.engine.dealing import full_stock
from sim.engine.state import State
from sim.games.card_language import CardLanguage
from sim.games.decisions import Decide, Decisions
from sim.games.network_inputs import TableFeatures
from sim.games.rule_numbers import packed
from sim.games.rules import Rules

View = Any
"""A game's own named tuple."""


def _always(*_: object) -> bool:
    return True


@dataclass(frozen=True, eq=False, kw_only=True)
class Game:
    """Its steps take the game's own state. They run on one lane as they are, and on a block once compiled."""

    rules: type[Rules]
    """With the game's name, options and presets, and the ranges of its scores and standings."""
    family: str
    """Games of one family have the same view and strategies, and share their modules in `lab`."""

    state: type[State]
    full_state: type[State] | None = None
    """For rules that `need_full_state`. It has its own kernels, so that its options slow no others."""
    deal: Callable[[Any], None]
    advance: Callable[[Any], None]
    """Makes the move of each lane that has this decision, and goes on to the next decision."""
    showdown: Callable[[Any], None]
    moment: Callable[[Any], Any]
    """What all lanes share at a decision. It is read once, and passed to the next two."""
    is_legal: Callable[[Any, Any, int, int, int], bool]
    see: Callable[[Any, Any, int, int], View]
    history_fields: tuple[str, ...] = ()
    """Those of the view that tell what rivals have done or shown. They may need the state's `history`."""

    events: Mapping[int, Sequence[Verb | None]]
    """For each decision that the game has, what each number of a move does. The log follows from this."""
    is_known: Callable[[Any, int, int], bool] = _always
    """Whether its owner has seen the card in a seat's slot, in a state of one lane."""

    strategies: Sequence[Decisions]
    defaults: Mapping[int, Decide]
    """For the decisions after the draw, which a strategy may leave out."""
    card_language: CardLanguage | None = None
    """Without one a game has no rule cards."""
    features: Mapping[str, Callable[[View, int], Any]] = field(default_factory=dict)
    """Sets of a policy's inputs, by name, with the move behind each output. The expert needs `usual`."""
    finer_features: Callable[[View], Any] | None = None
    """What a counter-strategy sees as well."""
    table_features: Callable[[Any, int], TableFeatures] | None = None
    """Of the rules and the number of players. An option that it leaves out gets plain inputs."""
    unusual_rules: Callable[[Any], str | None] | None = None
    """Names any that a policy for any table never meets in training."""

    standing_name: str = "totals"
    """What players keep from round to round: `totals` or `lives`."""
    cost_name: str | None = None
    """The key of the costs in a record's result, if they are not the scores."""
    score_step: float = 1
    """The state counts scores in these parts of a point."""
    high_scores_win: bool = False
    hand_rows: int = 1
    """In which a player's cards lie."""
    face_up: bool = False
    """Whether cards lie face up once their owner has seen them."""
    end_verb: str = "knock"
    """What a player does to end a round: `knock` or `go out`. The next two are its other forms."""
    end_gerund: str = "knocking"
    end_past: str = "knocked"
    end_measure: str = "score"
    """What the player knows of the hand at that time: its `score`, or only an `estimate`."""
    also_called: str = ""
    """Follows the title in a list of games."""
    usual_entrants: tuple[str, ...] = ("threshold", "rising", "lookahead")
    """Strategies for a first tournament, no two of which play alike."""
    penalty_option: str | None = None
    """The option that sets the price of ending a round and being beaten."""

    @property
    def name(self) -> str:
        return self.rules.game

    @cached_property
    def move_count(self) -> int:
        return self.rules.of_preset(self.name).move_count

    @cached_property
    def verbs(self) -> frozenset[Verb]:
        return frozenset(verb for verbs in self.events.values() for verb in verbs if verb)

    @cached_property
    def decisions(self) -> dict[int, str]:
        """The word for each decision that the game has."""
        words = {DRAW: "draw", PLACE: "discard" if "discard" in self.verbs else "swap", FLIP: "flip"}
        return {decision: words[decision] for decision in self.events}

    def verb_of(self, rules: Rules, decision: int, number: int, stock_size: int) -> Verb:
        verb = self.events[decision][number]
        assert verb
        return "end" if verb == "stock" and not (stock_size or rules.reshuffles) else verb

    def move_of(
        self, rules: Rules, decision: int, number: int, cards: Sequence[int], stock_size: int
    ) -> Move:
        """`cards` are the mover's hand and then the drawn card."""
        verb = self.verb_of(rules, decision, number, stock_size)
        slot = number if verb in WITH_SLOT and decision != DRAW else None
        return Move(verb, slot, cards[number] if verb in WITH_CARD else None)

    @cached_property
    def in_full(self) -> "Game":
        return replace(self, state=self.full_state or self.state)

    def numbers(self, rules: Rules, players: int, seed: int) -> dict[str, Any]:
        """What a new state for these rules starts with."""
        deck = {"deck_size": rules.deck_size, "full_stock": full_stock(rules.deck)}
        return deck | {
            "players": players,
            "seed": seed,
            "target": rules.target,
            "rule_numbers": packed(rules),
        }

    def view(self, state: State) -> View:
        """What the seat to move knows in a state of one lane."""
        return self.see(state, self.moment(state), state.decision, 0)

    @cached_property
    def _sample_state(self) -> State:
        state = self.state(self.numbers(self.rules.of_preset(self.name), 2, 0))
        self.deal(state)
        return state

    @cached_property
    def sample_view(self) -> View:
        """Any view, for its class and the shapes of its fields."""
        return self.view(self._sample_state)

    @cached_property
    def looked_at(self) -> tuple[bool, ...]:
        """By slot, whether a player sees the card at the deal."""
        return tuple(self.is_known(self._sample_state, 0, slot) for slot in range(self.rules.hand_size))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.state is other.state

    def __hash__(self) -> int:
        return hash(self.state)
