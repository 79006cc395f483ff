"""Positions for the drill: from real play, with an answer that is clear but not obvious."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from lab.advice import advise_round
from lab.advice.advisor import PLAYS_ON
from lab.advice.estimates import MoveValue
from lab.advice.game_advice import positions_of
from lab.advice.links import advisor_link
from lab.advice.reason import share_words
from lab.advice.result import Advice
from lab.play.background import Background, Failure
from lab.play.review.grading import order_for, rivals_of, round_cost
from lab.play.review.rivals import Company, ready_for
from lab.play.saved_match import secret_seed
from lab.play.screen.presenter import presenter
from lab.play.screen.words import figure, sentence, with_symbols
from lab.rule_cards.card import RuleCard
from lab.rule_cards.finding import rule_card
from lab.strategy_names import rivals_in_words
from sim.games.registry import game_of
from sim.play.round import Round
from sim.play.sampling import sample
from sim.rules import Rules
from sim.strategies.rivals import USUAL_RIVAL, Rivals
from sim.strategies.roster import find_strategy

_JUDGES = (PLAYS_ON, "lookahead", "threshold", "casual")
_ROUNDS, _VALUED = 40, 4  # the most that one search plays, and puts to the advisor
_MOST_FRUITLESS = 12
_TEMPTING = 0.15  # Nobody thinks of ending a round that they would win less often.


@dataclass(frozen=True)
class Puzzle:
    """A round up to the question, and its answer in words. `ends` says whether to end the round."""

    cards: list[str]
    moves: list[str]
    ends: bool
    best: str
    cost: float
    cost_words: str
    reason: str
    link: str
    rivals: str = "casual players"  # as in every puzzle of release 0.1.0


@dataclass(frozen=True)
class Search:
    """For one puzzle. It may find none."""

    rules: Rules
    rivals: Company
    seed: int

    def compile(self) -> None:
        ready_for(self.rules, self.rivals)

    def work(self) -> list[Puzzle]:
        for _, position in zip(range(_VALUED), self._doubtful(), strict=False):
            if puzzle := puzzle_at(position, ready_for(self.rules, self.rivals)[1]):
                return [puzzle]
        return []

    def _doubtful(self) -> Iterator[Round]:
        """At most one position a round, in which strategies differ on whether to end it.

        The seed says which answer the expert should give, so that neither is the safer guess.
        Where half of the rounds bring too few of those, any will do.
        """
        chance = random.Random(self.seed)
        wanted = chance.random() < 0.5
        rivals = ready_for(self.rules, self.rivals)[1]
        players = rivals.count + 1
        judges = [find_strategy(self.rules, name, players) for name in _JUDGES]
        for deal in range(_ROUNDS):
            played, found = Round(self.rules, players, seed=self.seed, deal=deal), []
            own = chance.randrange(players)
            (record,) = sample(self.rules, rivals.around(own, judges[-1]), 1, self.seed, deal)
            for move in record["moves"]:
                if played.knocker is not None:
                    break
                if played.seat == own and _may_end(played):
                    ends = [played.ends_round(judge.move(played)) for judge in judges]
                    if len(set(ends)) > 1 and (ends[0] == wanted or deal >= _ROUNDS // 2):
                        found.append(played.copy())
                played.play(move)
            if found:
                yield chance.choice(found)


def _may_end(position: Round) -> bool:
    """Whether the mover can both end the round and play on."""
    if position.phase == "discard" or (
        "knock" not in position.legal_moves() and position.known[position.seat].count(False) != 1
    ):
        return False
    return len({position.ends_round(move) for move in position.legal_moves()}) > 1


def puzzle_at(position: Round, rivals: Rivals) -> Puzzle | None:
    """None unless the wrong answer is surely wrong, and yet not by much."""
    advice = advise_round(position, rivals)
    ends, against = bool(advice.best.showdown), rivals_of(advice, position.players)
    wrong = next(entry for entry in advice.moves if bool(entry.showdown) != ends)
    least, most = presenter(position.rules).look(position.rules).close_call
    # Twice the margin, as the best of many tries could pass the usual one by luck.
    if not least <= wrong.behind <= most or 2 * wrong.behind_ci[0] < wrong.behind:
        return None
    if wrong.showdown and wrong.showdown.win.value < _TEMPTING:
        return None
    return Puzzle(
        position.cards,
        list(position.moves),
        ends,
        order_for(game_of(position.rules), advice.best),
        wrong.behind,
        round_cost(advice, wrong),
        _reason(position, advice, wrong, ends),
        advisor_link(position, against),
        rivals_in_words(position.rules, against),
    )


def _reason(position: Round, advice: Advice, wrong: MoveValue, ends: bool) -> str:
    """What speaks for the best move, where everyone stands, and how ending the round would go."""
    rules, best = position.rules, advice.best
    fact = positions_of(rules).fact(position, best.move, wrong.move)
    said = [sentence(fact)] if isinstance(fact, str) and not ends else []
    if not (said and best.move == "take"):
        said.append(presenter(rules).outlook(rules, position))
    below = list(
        zip(advice.rival_scores, accumulate(each.share for each in advice.rival_scores), strict=True)
    )
    low, high = (figure(next(each.score for each, share in below if share >= part)) for part in (0.25, 0.75))
    rival = "Your rival" if position.players == 2 else f"The {advice.deciding_rival} rival"
    said.append(f"{rival} most likely has {low if low == high else f'{low} to {high}'}.")
    ending, playing_on = (best, wrong) if ends else (wrong, best)
    assert ending.showdown
    wins, loses = share_words(ending.showdown.win), share_words(ending.showdown.lose)
    gerund, tempts = game_of(rules).end_gerund, ending.showdown.win.value > ending.showdown.lose.value
    showdowns = f"{gerund} now wins {wins} of showdowns and loses {loses}"
    said.append(sentence(showdowns + f", but what counts is {rules.cost_unit}" * (tempts != ends)))
    ways = [(gerund, ending), ("playing on", playing_on)]
    said += [_costs(position, way, entry) for way, entry in ways[:: 1 if ends else -1]]
    return " ".join(said)


def _costs(position: Round, way: str, entry: MoveValue) -> str:
    """What a move costs the mover and the rivals. The gap between the two is its value."""
    unit, rival = position.rules.cost_unit, "your rival" if position.players == 2 else "each rival"
    digits = 2 if unit == "lives" else 1
    own, theirs = (f"{cost:z.{digits}f}" for cost in (entry.own_cost, entry.own_cost + entry.value))
    return sentence(f"on average {way} costs you {own} {unit} and {rival} {theirs}").replace("-", "−")


@dataclass(frozen=True)
class CardOpinion:
    """What the rule card for a table says of a puzzle. The card may have to be fitted first."""

    rules: Rules
    rivals: Company
    cards: tuple[str, ...]
    moves: tuple[str, ...]
    ends: bool

    @property
    def is_quick(self) -> bool:
        """Whether the card is a shipped one."""
        return not self.rules.changes() and set(self.rivals.specs) == {USUAL_RIVAL}

    def compile(self) -> None:
        pass

    def work(self) -> str:
        card = _card_for(self.rules, self.rivals)
        position = position_after(self.rules, len(self.rivals.specs) + 1, self.cards, self.moves)
        agrees = "agrees" if position.ends_round(card.move(position)) == self.ends else "misses this one"
        return f"The rule card {agrees}. “{with_symbols(card.says(position))}”"


@lru_cache(maxsize=32)
def _card_for(rules: Rules, rivals: Company) -> RuleCard:
    return rule_card(rules, len(rivals.specs) + 1, against=ready_for(rules, rivals)[1])


def position_after(rules: Rules, players: int, cards: Sequence[str], moves: Sequence[str]) -> Round:
    position = Round(rules, players, cards=cards)
    for move in moves:
        position.play(move)
    return position


class Supply:
    """The searches that one page has asked for, all for the same table."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._searches: list[Search] = []
        self._terms: tuple[Rules, Company] | None = None
        self.fruitless = 0
        """Searches that have found nothing since one found something."""

    def searches(self, rules: Rules, rivals: Company, count: int) -> list[Search]:
        """At least `count` that have a puzzle or may find one, unless there is `trouble`."""
        if self._terms != (rules, rivals):
            self._terms, self._searches, self.fruitless = (rules, rivals), [], 0
        empty = [search for search in self._searches if self._background.answer(search) == []]
        self.fruitless += len(empty)
        self._searches = [search for search in self._searches if search not in empty]
        self._searches += [Search(rules, rivals, secret_seed()) for _ in range(count - len(self._searches))]
        return [] if self.trouble else self._searches

    def _found(self) -> list[tuple[Search, Puzzle]]:
        answers = ((search, self._background.answer(search)) for search in self._searches)
        return [(search, found[0]) for search, found in answers if found and not isinstance(found, Failure)]

    @property
    def ready(self) -> bool:
        return bool(self._found())

    def take(self, rules: Rules, rivals: Company) -> Puzzle | None:
        if self._terms != (rules, rivals) or not (found := self._found()):
            return None
        self._searches.remove(found[0][0])
        self.fruitless = 0
        return found[0][1]

    @property
    def trouble(self) -> str | None:
        if self.ready:
            return None
        for found in map(self._background.answer, self._searches):
            if isinstance(found, Failure):
                return f"The advisor failed. {found.cause}"
        if self.fruitless >= _MOST_FRUITLESS:
            return (
                "There is nothing to practise under these rules. In hundreds of rounds, every "
                "choice was either obvious or too close to call."
            )
        return None
