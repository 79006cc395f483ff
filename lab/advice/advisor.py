"""The ways to ask for advice: by describing a position, or with a round in progress."""

import re
from collections.abc import Sequence
from itertools import chain

from lab.advice.belief import NoDeal, Standing
from lab.advice.position import Cards, describe
from lab.advice.result import Advice
from lab.advice.story import Story, story_of, without_reading
from lab.advice.valuing import Question, answer
from sim.core.errors import InputError
from sim.formats.parsing import whole_number
from sim.games.scat.rules import ScatRules
from sim.jit.kernels import Kernel
from sim.jit.kernels import prepare as prepare_kernels
from sim.play.block import Block
from sim.play.round import Round, check_seed, check_standing
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Player, Strategy

Rival = str | Strategy | Player
PLAYS_ON = "expert"
MOST_SAMPLES = 2_000_000


def advise(
    rules: RulesSpec,
    hand: Cards,
    top: str,
    turn: int = 1,
    *,
    against: Rival = PLAYS_ON,
    players: int = 2,
    drawn: str | None = None,
    took: Cards | None = None,
    threw: Cards | None = None,
    knocked: bool = False,
    rivals: Sequence[Cards] | str = (),
    lives: Sequence[int] | str | None = None,
    totals: Sequence[int] | str | None = None,
    rounds_left: int | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> Advice:
    """Value every legal move in a position from a real table, with `expert` playing on for you.

    `turn` counts everyone's turns from 1. A Golf `hand` runs in the order of the slots, with `?` for a card
    unseen; with six cards, `rivals` are their layouts from your left. `drawn` is a card that you have drawn
    and not yet placed (the same as `top` if you took that). `took`, `threw` and `knocked` tell of the player
    before you: both lists end with their latest draw, `?` is a turn forgotten, and in `took` a `-` is a draw
    from the stock, as are all turns before the list. `lives` or `totals` start with yours and go round to the
    left, and add the chance of winning the match; `totals` need `rounds_left`, the rounds after this one.
    """
    rules = load_rules(rules)
    players = rules.check_players(players)
    stories = describe(
        rules,
        hand,
        top,
        turn,
        players=players,
        drawn=drawn,
        took=took,
        threw=threw,
        knocked=knocked,
        rivals=rivals,
    )
    standing = read_standing(rules, players, stories[0].seat, lives, totals, rounds_left)
    return _ask(stories, against, standing, samples, seed)


def advise_round(
    played: Round,
    against: Rival = PLAYS_ON,
    *,
    for_match: bool = False,
    samples: int | None = None,
    seed: int = 0,
) -> Advice:
    """Value the moves of the seat to move, from only what that seat has seen.

    `for_match` adds the chance of winning the match, and ranks the moves by that where it separates them.
    """
    if played.over:
        raise InputError("The round is over, so there is no move to make. Leave out its last moves.")
    if for_match and played.standing is None:
        raise InputError("This round is not part of a match. Give it a standing, or leave out for_match.")
    standing = Standing(tuple(played.standing), played.rounds_left) if for_match and played.standing else None
    return _ask([story_of(played)], against, standing, samples, seed)


def read_standing(
    rules: Rules,
    players: int,
    seat: int,
    lives: Sequence[int] | str | None,
    totals: Sequence[int] | str | None,
    rounds_left: int | None,
) -> Standing | None:
    """The standing by seat, from lives or totals that start with those of `seat`."""
    if isinstance(rules, ScatRules):
        if totals is not None or rounds_left is not None:
            raise InputError("Scat has no totals and no fixed number of rounds. Give the lives instead.")
        given, what, rounds_left = lives, "A number of lives", 0
    else:
        if lives is not None:
            raise InputError("Golf has no lives. Give the totals instead.")
        if (totals is None) != (rounds_left is None):
            raise InputError("Give both the totals and the rounds left after this one, or neither.")
        given, what = totals, "A total"
        rounds_left = whole_number(rounds_left or 0, "The number of rounds left", 0, rules.rounds - 1)
    if given is None:
        return None
    parts = re.split(r"[\s,;]+", given.strip()) if isinstance(given, str) else given
    low, high = (int(not rules.county), rules.lives) if isinstance(rules, ScatRules) else (-2000, 3000)
    from_me = [whole_number(part, what, low, high) for part in parts]
    check_standing(rules, players, from_me)
    return Standing(tuple(from_me[(other - seat) % players] for other in range(players)), rounds_left)


def tables_for(
    rules: Rules, against: Rival, players: int, for_match: bool
) -> dict[int, tuple[Player, Player]]:
    """The strategy that plays on and that of the rivals, for each size that the table may have."""
    sizes = range(2, players + 1) if for_match and isinstance(rules, ScatRules) else [players]
    return {
        size: (find_strategy(rules, PLAYS_ON, size), find_strategy(rules, against, size)) for size in sizes
    }


def _ask(
    stories: Sequence[Story], against: Rival, standing: Standing | None, samples: int | None, seed: int
) -> Advice:
    """The answer for the first of the stories that deals can be found for, if need be `without_reading`."""
    tables = tables_for(stories[0].rules, against, stories[0].players, standing is not None)
    if samples is not None:
        samples = whole_number(samples, "The number of samples", 1, MOST_SAMPLES)
    refusals = []
    for story in chain(stories, map(without_reading, stories)):
        try:
            return answer(Question(story, tables, standing, samples, check_seed(seed)))
        except NoDeal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def kernels(rules: Rules, against: Rival = PLAYS_ON, players: int = 2) -> list[Kernel]:
    """What advice and knock maps may have to compile."""
    return Block.kernels(rules, [find_strategy(rules, spec, players) for spec in (PLAYS_ON, against)])


def prepare(rules: Rules, against: Rival = PLAYS_ON) -> None:
    """Compile or load all that advice needs."""
    prepare_kernels(kernels(rules, against))
