"""Somebody's own card beside the lab's, on the same deals, and the one change to it that would gain most."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np

from lab.advice.standings import Standings
from lab.rule_cards.card import Change, Comparison, Interval, RuleCard
from lab.rule_cards.knock_table import KnockTable
from lab.rule_cards.phrases import joined
from lab.rule_cards.trials import Matches, Rounds, match_standings
from lab.rule_cards.words import CardWords, card_words
from lab.sweeps.trials import Trial, other_seed
from lab.tournaments.intervals import Estimate
from sim.core.errors import InputError
from sim.strategies.cards.card import Card, Case, Span

MATCH_TURNS = 1_500_000
HEATS = ((40_000, 8), (160_000, 2), (500_000, 1))  # the turns that each change plays, and how many go on
MOST_CHANGES = 60
BORROWED_TURNS = (slice(0, 2), slice(2, 4), slice(4, None), slice(2, None))


def _interval(estimate: Estimate) -> Interval:
    return round(float(estimate.low), 4), round(float(estimate.high), 4)


def _moved_bounds(card: Card, name: str, case: Case, steps: tuple[int, ...]) -> Iterator[Case]:
    """In the knock list only the score's bounds are moved."""
    for word, span in case.conditions:
        fact = card.language.lists[name].sources[word].fact
        if fact.is_truth or (name == "knock" and word != card.language.score_name):
            continue
        spans = [Span(int(span.low) + step, span.high) for step in steps if span.low > fact.low]
        spans += [Span(span.low, int(span.high) + step) for step in steps if span.high < fact.high]
        for moved in (one for one in spans if fact.low <= one.low <= one.high <= fact.high):
            yield case._replace(conditions=tuple((dict(case.conditions) | {word: moved}).items()))


def _changes(card: Card, lab: Card) -> Iterator[Card]:
    """Each differs in one rule, or in a few rows of the table. Those from the lab's card come first."""
    lists = [name for name in card.language.lists if name != "knock"]
    for turns in BORROWED_TURNS:
        table = KnockTable.of(card)
        table.squares[..., turns, :] = KnockTable.of(lab).squares[..., turns, :]
        yield table.put_in(card)
    for name in lists:
        own = card[name]
        for case in (case for case in lab[name] if case not in own):
            yield card.with_cases(name, [*own, case])
            if case.prefer:
                yield card.with_cases(name, [case, *own])
        if name in ("wait", "take"):
            yield card.with_cases(name, lab[name])
    for name in [*lists, "knock"]:
        yield from (
            card.with_cases(name, [one for one in card[name] if one is not case]) for case in card[name]
        )
    for steps in ((-2, 2), (-1, 1), (-4, 4)):
        for name in ["knock", *lists]:
            for case in card[name]:
                for moved in _moved_bounds(card, name, case, steps):
                    yield card.with_cases(name, [moved if one is case else one for one in card[name]])


def _table_change(before: CardWords, after: CardWords) -> list[str]:
    old, new = (np.moveaxis(words.table.squares, -2, 0) for words in (before, after))
    changed, said = (old != new).reshape(len(old), -1).any(axis=1), []
    for (turns, cells), label in zip(after.rows.items(), after.bars, strict=True):
        if changed[int(turns.low) - 1 : int(turns.high)].any():
            heads = [
                f" ({after.clue.lower()}: {step})" if after.clue else f" ({step.lower()})"
                for step in after.steps
            ]
            bands = [
                after.band_words(each) + head * (len(cells) > 1)
                for each, head in zip(cells, heads, strict=True)
            ]
            said.append(f"{label.lower()}: {', '.join(bands)}")
    return [f"Change the table to read, for {'; for '.join(said)}."] if said else []


def change_words(before: CardWords, after: CardWords) -> str:
    """Read off the two cards' own words. It is empty if they play alike at this table."""
    old, new = (
        [rule for rule in one.rules if rule not in other.rules]
        for one, other in ((before, after), (after, before))
    )
    said, quoted = _table_change(before, after), " ".join(f"“{rule}”" for rule in new)
    numbers = f"rule{'s' * (len(old) > 1)} " + joined(
        [str(before.rules.index(rule) + 1) for rule in old], "and"
    )
    if old and new:
        said.append(f"Change {numbers} to: {quoted}")
    elif old or new:
        said.append(f"Drop {numbers}." if old else f"Add as rule {after.rules.index(new[0]) + 1}: {quoted}")
    return " ".join(said)


@lru_cache(maxsize=8)
def _at_table(lab: RuleCard, rivals: tuple[str, ...], scale: float) -> tuple[Matches, Trial]:
    """The same deals serve every card that is tried. `rivals` has their identities, as a file may change."""
    matches = Matches(lab.rule_set, lab.rivals, lab.card, MATCH_TURNS * scale, other_seed(lab.seed, "trying"))
    return matches, matches.play(lab.card)


@lru_cache(maxsize=8)
def _standings(lab: RuleCard, rivals: tuple[str, ...]) -> Standings:
    return match_standings(lab.rule_set, lab.card, lab.rivals, lab.seed)


class Tried:
    """A card at the table of the lab's. `best_change` plays its own trials when it is first asked for."""

    def __init__(self, lab: RuleCard, card: Card, scale: float) -> None:
        self.lab, self.card, self._scale = lab, card.filled(lab.rule_set), scale
        self._rivals = tuple(seat.identity for seat in lab.rivals.given)
        self._matches, theirs = _at_table(lab, self._rivals, scale)
        self._own = self._matches.play(self.card)
        own, lead, self.matches = self._own.estimate, self._own.lead_over(theirs), self._matches.count
        self.match_share, self.match_share_ci = round(float(own.value), 4), _interval(own)
        self.lab_share, self.lab_share_ci = round(float(theirs.estimate.value), 4), _interval(theirs.estimate)
        self.difference, self.difference_ci = round(float(lead.value), 4), _interval(lead)

    @property
    def sentence(self) -> str:
        low, high = self.difference_ci
        opening = f"Your card wins {100 * self.match_share:.1f} matches in 100"
        if self.card == self.lab.words.card:
            return f"{opening}. It is the lab's card."
        apart = abs(round(100 * self.match_share, 1) - round(100 * self.lab_share, 1))
        verdict = f"{apart:.1f} {'more' if low > 0 else 'fewer'}, give or take {50 * (high - low):.1f}"
        if low <= 0 <= high:
            verdict = f"too close to call, as luck could move the gap by {50 * (high - low):.1f}"
        theirs = f"the lab's card {100 * self.lab_share:.1f} on the same deals"
        return f"{opening}, and {theirs}. That is {verdict} (95% sure)."

    @property
    def comparison(self) -> Comparison:
        return Comparison(*(getattr(self, name) for name in Comparison._fields))

    def _candidates(self) -> list[Card]:
        found, changes = dict.fromkeys([self.card]), _changes(self.card, self.lab.words.card)
        try:
            for change in islice(changes, 2 * MOST_CHANGES):
                found[change] = None
        except InputError:  # The card has no room for another case.
            pass
        return list(found)[1 : MOST_CHANGES + 1]

    @cached_property
    def best_change(self) -> Change:
        """Single rounds pick it, and the matches that the card itself played then say what it wins."""
        rules, players, changes = self.lab.rule_set, self.lab.players, self._candidates()
        for turns, kept in HEATS:
            rounds = Rounds(
                rules,
                _standings(self.lab, self._rivals),
                turns * self._scale,
                other_seed(self.lab.seed, turns),
            )
            gains = dict(zip(changes, rounds.gains(self.card, changes), strict=True))
            changes = sorted(
                (one for one in changes if gains[one].error), key=gains.__getitem__, reverse=True
            )[:kept]
        if changes and gains[changes[0]].value > 2 * gains[changes[0]].error:
            share = self._matches.play(changes[0]).estimate
            if share.value > self._own.estimate.value:
                words = change_words(*(card_words(one, rules, players) for one in (self.card, changes[0])))
                return Change(words, round(float(share.value), 4), _interval(share), changes[0])
        return Change(
            "No single change that was tried clearly wins more.", self.match_share, self.match_share_ci, None
        )


def try_card(lab: RuleCard, card: Card, scale: float = 1) -> Tried:
    """`scale` multiplies the size of every trial."""
    return Tried(lab, card, scale)
