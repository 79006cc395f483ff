"""The ways to ask for advice: by describing a position, or with a round in progress."""

import re
from collections.abc import Sequence
from itertools import chain

from lab.advice.describing import CardText, describe
from lab.advice.game_advice import positions_of
from lab.advice.question import Pairs, Question
from lab.advice.result import Advice
from lab.advice.valuing import answer
from sim.core.errors import InputError
from sim.formats.parsing import whole_number
from sim.games.registry import game_of
from sim.jit import kernels
from sim.play.open_block import OpenBlock
from sim.play.particle_filter import NoDeal, Standing
from sim.play.round import Round, check_seed, check_standing
from sim.play.story import Story, story_of, without_reading
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Player, Strategy

Rival = str | Strategy | Player
PLAYS_ON = "expert"
MOST_SAMPLES = 2_000_000


def advise(
    rules: RulesSpec,
    hand: CardText,
    top: str,
    turn: int = 1,
    *,
    against: Rival = PLAYS_ON,
    players: int = 2,
    drawn: str | None = None,
    took: CardText | None = None,
    threw: CardText | None = None,
    knocked: int = False,
    rivals: Sequence[CardText] | str = (),
    tossed: bool = False,
    lives: Sequence[int] | str | None = None,
    totals: Sequence[int] | str | None = None,
    rounds_left: int | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> Advice:
    """Value every legal move in a position from a real table, with `expert` playing on for you.

    `turn` counts everyone's turns from 1. A Golf `hand` runs in the order of the slots, with `?` for a card
    unseen; with six cards, `rivals` are their layouts from your left. `drawn` is a card that you have drawn
    and not yet placed ("top" if you took the top discard). `took`, `threw` and `knocked` tell of the player
    before you: both lists end with their latest draw, `?` is a turn forgotten, and in `took` a `-` is a draw
    from the stock, as are all turns before the list. For several rivals, put `/` between their lists, in the
    order of play and ending with that player; `knocked=2` is a knock two turns ago. `lives` or `totals` start
    with yours and go round to the left, and add the chance of winning the match; `totals` need `rounds_left`,
    the rounds after this one.
    `tossed` says that you have just tossed `top`, where a flip follows a toss.
    """
    rules = load_rules(rules)
    players = rules.check_players(players)
    stories = describe(rules, hand, top, turn, players, drawn, took, threw, knocked, rivals, tossed)
    standing = read_standing(rules, players, stories[0].seat, rounds_left, lives=lives, totals=totals)
    return ask(stories, against, standing, samples, seed)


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
    return ask([story_of(played)], against, standing, samples, seed)


def advise_thoroughly(played: Round, against: Rival, seed: int) -> Advice:
    """As `advise_round` for the match, but with the narrower intervals that grading a move needs."""
    assert played.standing is not None
    standing = Standing(tuple(played.standing), played.rounds_left)
    return ask([story_of(played)], against, standing, None, seed, thorough=True)


def read_standing(
    rules: Rules, players: int, seat: int, rounds_left: int | None, **standings: Sequence[int] | str | None
) -> Standing | None:
    """The standing by seat, from `lives` or `totals` that start with those of `seat`."""
    name, rounds = game_of(rules).standing_name, rules.rounds_in_match
    given = standings.pop(name, None)
    for other, wrong in standings.items():
        if wrong is not None:
            raise InputError(f"{rules.game_title} has no {other}. Give the {name} instead.")
    if not rounds and rounds_left is not None:
        raise InputError(f"{rules.game_title} has no fixed number of rounds. Give only the {name}.")
    if rounds and (given is None) != (rounds_left is None):
        raise InputError(f"Give both the {name} and the rounds left after this one, or neither.")
    if given is None:
        return None
    rounds_left = whole_number(rounds_left or 0, "The number of rounds left", 0, max(rounds - 1, 0))
    parts = re.split(r"[\s,;]+", given.strip()) if isinstance(given, str) else given
    low, high = (-2000, 3000) if rounds else (rules.standing_range[0], rules.starting_standing)
    from_me = [whole_number(part, f"Each of the {name}", low, high) for part in parts]
    check_standing(rules, players, from_me)
    return Standing(tuple(from_me[(other - seat) % players] for other in range(players)), rounds_left)


def pairs_for(
    rules: Rules,
    against: Rival,
    players: int,
    for_match: bool,
    plays_on: Rival = PLAYS_ON,
    views: bool = False,
) -> Pairs:
    """The strategy that plays on and that of the rivals, compiled, for each size that the table may have.

    Maps read the players' `views`. Advice seldom does, so a first hint does not wait for them to compile.
    """
    positions_of(rules)  # refuses a game that has no advice
    sizes = range(2, players + 1) if for_match and not rules.rounds_in_match else [players]
    pairs = {
        size: (find_strategy(rules, plays_on, size), find_strategy(rules, against, size)) for size in sizes
    }
    for player in pairs[players]:
        if player.strategy.needs_history:
            raise InputError(
                f"{player.label} reads the whole round, but advice and maps ask a strategy about thousands "
                "of positions that were never played. Name one that goes by its view, such as lookahead."
            )
    kernels.prepare(OpenBlock.kernels(rules, pairs[players], views=views))
    return pairs


def ask(
    stories: Sequence[Story],
    against: Rival,
    standing: Standing | None,
    samples: int | None,
    seed: int,
    thorough: bool = False,
) -> Advice:
    """The answer for the first of the stories that deals can be found for, if need be `without_reading`."""
    pairs = pairs_for(stories[0].rules, against, stories[0].players, standing is not None)
    if samples is not None:
        samples = whole_number(samples, "The number of samples", 1, MOST_SAMPLES)
    refusals = []
    for story in chain(stories, map(without_reading, stories)):
        try:
            return answer(Question(story, pairs, standing, samples, check_seed(seed), thorough=thorough))
        except NoDeal as refusal:
            refusals.append(refusal)
    raise refusals[0]
