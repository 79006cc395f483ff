"""Rounds with chosen cards, played in the product and in the reference side by side."""

from sim.play.round import Round
from sim.rules import load_rules
from tests import reference
from tests.reference.table import deck


def in_dealing_order(hands, rest, jokers, decks=1):
    """The hands card by card, then `rest` (the first discard and the stock), then every other card."""
    named = [card for cards in zip(*(hand.split() for hand in hands), strict=True) for card in cards]
    named += rest.split()
    others = deck(jokers, decks)
    for card in named:
        others.remove(card)
    return named + others


class Both:
    """After every move, the two must agree on who moves, what is legal and how the round ended."""

    def __init__(self, preset, hands, rest="", reshuffled="", **options):
        rules = {"preset": preset, **options}
        self.cards = (
            in_dealing_order(hands, rest, load_rules(rules).jokers, options.get("decks", 1))
            + reshuffled.split()
        )
        self.round = Round(load_rules(rules), len(hands), cards=self.cards)
        self.reference = reference.deal(rules, len(hands), self.cards)
        assert_same(self.round, self.reference)

    def play(self, moves):
        for move in moves.split(", "):
            self.round.play(move)
            self.reference.play(move)
            assert_same(self.round, self.reference)
        return self

    def throw_away(self, turns):
        """Each turn draws from the stock and discards that card."""
        for _ in range(turns):
            self.play("stock")
            self.play("toss" if "toss" in self.legal else f"discard {self.round.drawn}")
        return self

    def pass_the_top(self, turns):
        """Each turn takes the top discard in place of the first card."""
        for _ in range(turns):
            self.play("take").play(self.reference.legal_moves()[0])
        return self

    @property
    def legal(self):
        return set(self.round.legal_moves())

    @property
    def result(self):
        return self.round.result()


def assert_same(played, expected):
    assert sorted(played.legal_moves()) == sorted(expected.legal_moves())
    assert played.over == bool(expected.ending)
    if played.over:
        assert played.result() == expected.result()
    else:
        assert (played.seat, played.drawn, played.pile) == (expected.seat, expected.drawn, expected.pile)
        assert played.stock_size == len(expected.stock)


def without_coin(view):
    """A redeal changes the coin flip along with the order of the stock."""
    return {name: value for name, value in view._asdict().items() if name != "random"}
