"""The strategy `card` plays exactly what the card's words say."""

import random
import re
from dataclasses import replace

import pytest

import lab
from lab.rule_cards.game_cards import fitting_of
from sim.play.round import Round
from sim.rules import PRESETS, load_rules
from sim.strategies.roster import find_strategy
from tests.lab.rule_cards.reader import READERS
from tests.sim.variants import VARIANTS, label

MOVES = 40


def some_card(rules, players, chance):
    """With its dials turned at random, as a fit might have left them."""
    fit, usual = fitting_of(rules, players), find_strategy(rules, "card", players).strategy.parameters
    settings = fit.tidied({each.name: each.default for each in usual} | fit.start())
    for dial in fit.dials() + fit.match_dials():
        settings = fit.tidied(dial.turned(settings, chance.choice([-9, -2, -1, 0, 0, 1, 2, 9])))
    shipped = lab.rule_card(rules.preset)
    return replace(shipped, rule_set=rules, players=players, arguments=tuple(settings.values()))


def follow(card, variant, chance, moves=MOVES):
    """A Scat table shrinks and its lives run out, so those vary. Stray moves reach stranger positions."""
    rules = card.rule_set
    words = {"rules": card.rules, "bars": card.bars, "clue": card.clue}
    reader = READERS[rules.game](words, variant)
    assert len(card.rules) <= 6
    while moves > 0:
        players, lives, standing = card.players, None, None
        if rules.game == "scat":
            players, lives = (
                chance.choice([2, players]),
                chance.choice([rules.standing_range[0], rules.lives]),
            )
            standing = [lives] * players
        position, strayed = Round(rules, players, seed=chance.randrange(10**6), standing=standing), False
        while not position.over and (moves := moves - 1) > 0:
            move = card.move(position)
            if not (strayed and position.taken):  # The words are for cards that the player chose to take.
                assert move in reader.moves(position, lives), f"{card}\n{position.position()}"
            strayed = chance.random() < 0.1
            others = [other for other in position.legal_moves() if other != "knock"]
            position.play(chance.choice(others) if strayed else move)


@pytest.mark.parametrize("variant", VARIANTS, ids=label)
def test_any_card_plays_by_its_words_under_any_rules(variant):
    chance = random.Random(label(variant))
    follow(some_card(load_rules(variant), chance.choice([2, 2, 3]), chance), variant, chance)


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("preset", PRESETS)
def test_a_shipped_card_plays_by_its_words(preset, players):
    follow(lab.rule_card(preset, players), preset, random.Random(players), 2 * MOVES)


@pytest.mark.parametrize(
    ("preset", "said", "instead"),
    [
        ("scat", r"your score to \d+", "your score to 30"),
        ("golf4", r"is worth \d+ or less, and", "is worth 9 or less, and"),
    ],
)
def test_the_reader_notices_words_that_are_not_the_strategys(monkeypatch, preset, said, instead):
    card = lab.rule_card(preset)
    rules = [re.sub(said, instead, rule) for rule in card.rules]
    monkeypatch.setattr(type(card), "rules", rules)
    with pytest.raises(AssertionError, match="Legal: "):
        follow(card, preset, random.Random(0), 10 * MOVES)
