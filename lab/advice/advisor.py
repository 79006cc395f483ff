"""The ways to ask for advice: by describing a position, or with a round in progress."""

import re
from collections.abc import Sequence
from dataclasses import replace

from lab.advice.describing import CardText, describe
from lab.advice.game_advice import positions_of
from lab.advice.query import Query
from lab.advice.result import Advice
from lab.advice.valuing import answer
from sim.core.errors import InputError
from sim.formats.parsing import whole_number
from sim.games.registry import game_of
from sim.jit import kernels
from sim.play.belief.kinds import rivals_in
from sim.play.log import Log, Standing
from sim.play.open_block import OpenBlock
from sim.play.position import check_seed, check_standing
from sim.play.round import Round
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.rivals import USUAL_RIVAL, Against, Rivals, find_rivals
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Player

PLAYS_ON = "expert"
MOST_SAMPLES = 2_000_000


def advise(
    rules: RulesSpec,
    hand: CardText,
    top: str,
    turn: int = 1,
    *,
    against: Against = USUAL_RIVAL,
    players: int = 2,
    drawn: str | None = None,
    took: CardText | None = None,
    threw: CardText | None = None,
    i_took: CardText | None = None,
    i_threw: CardText | None = None,
    knocked: int = False,
    rivals: Sequence[CardText] | str = (),
    tossed: bool = False,
    discards: CardText | None = None,
    lives: Sequence[int] | str | None = None,
    totals: Sequence[int] | str | None = None,
    rounds_left: int | None = None,
    samples: int | None = None,
    seed: int = 0,
) -> Advice:
    """Value every legal move in a position from a real table, with `expert` playing on for you.

    `against` is a strategy for all the rivals, or a list with one for each, from your left. `turn` counts
    everyone's turns from 1. A Golf `hand` runs in the order of the slots, with `?` for a card
    unseen and `x` for a slot whose column has left. `drawn` is a card that you have drawn and not yet placed
    ("top" if you took the top discard).

    Where cards lie face up, `rivals` are their layouts from your left, and `discards` are any cards that you
    know to lie under `top`. `tossed` says that you have just tossed `top`, where a flip follows a toss.

    `took`, `threw` and `knocked` tell of the player before you: both lists end with their latest draw, `?` is
    a turn forgotten, and in `took` a `-` is a draw from the stock, as are all turns before the list. For
    several rivals, put `/` between their lists, in the order of play and ending with that player; `knocked=2`
    is a knock two turns ago. `i_took` and `i_threw` are such lists of your own earlier turns.

    `lives` or `totals` start with yours and go round to the left, and add the chance of winning the match.
    Unless the match ends at a target, `totals` need `rounds_left`, the rounds after this one.
    """
    rules = load_rules(rules)
    players = rules.check_players(players)
    log = describe(
        rules,
        hand,
        top,
        turn,
        players,
        drawn,
        took,
        threw,
        knocked,
        rivals,
        tossed,
        i_took,
        i_threw,
        discards,
    )
    return ask(in_match(log, rounds_left, lives=lives, totals=totals), against, samples, seed)


def advise_round(
    played: Round,
    against: Against = USUAL_RIVAL,
    *,
    for_match: bool = False,
    samples: int | None = None,
    seed: int = 0,
) -> Advice:
    """Value the moves of the seat to move, from only what that seat has seen in this round and its match.

    `for_match` adds the chance of winning the match, and ranks the moves by that where it separates them.
    """
    if played.over:
        raise InputError("The round is over, so there is no move to make. Leave out its last moves.")
    if for_match and played.standing is None:
        raise InputError("This round is not part of a match. Give it a standing, or leave out for_match.")
    log = played.log.as_seen_by(played.seat)
    return ask(log if for_match else replace(log, standing=None), against, samples, seed)


def in_match(log: Log, rounds_left: int | None = None, **standings: Sequence[int] | str | None) -> Log:
    """The log with the `lives` or `totals`, if any, which start with those of its own seat."""
    rules, players, seat = log.rules, log.players, log.seat or 0
    name, rounds = game_of(rules).standing_name, rules.rounds_in_match
    given = standings.pop(name, None)
    for other, wrong in standings.items():
        if wrong is not None:
            raise InputError(f"{rules.game_title} has no {other}. Give the {name} instead.")
    fixed = rules.set_rounds
    if not fixed and rounds_left is not None:
        match = f"A match to {rules.target} points" if rules.target else rules.game_title
        raise InputError(f"{match} has no fixed number of rounds. Give only the {name}.")
    if fixed and (given is None) != (rounds_left is None):
        raise InputError(f"Give both the {name} and the rounds left after this one, or neither.")
    if given is None:
        return log
    most = rules.rounds_after(0)
    rounds_left = whole_number(rounds_left, "The number of rounds left", 0, most) if fixed else most
    parts = re.split(r"[\s,;]+", given.strip()) if isinstance(given, str) else given
    low, high = rules.standing_range
    low, high = (-2000, min(high, 3000)) if rounds else (low, rules.starting_standing)
    from_me = [whole_number(part, f"Each of the {name}", low, high) for part in parts]
    check_standing(rules, players, from_me)
    by_seat = tuple(from_me[(other - seat) % players] for other in range(players))
    return replace(log, standing=Standing(by_seat, rounds_left))


def ready(rules: Rules, against: Against, players: int) -> tuple[Player, Rivals]:
    """The strategy that plays on and the rivals, with all that advice needs of them compiled."""
    positions_of(rules)  # refuses a game that has no advice
    own, rivals = find_strategy(rules, PLAYS_ON, players), find_rivals(rules, against, players)
    for player in rivals.given:
        if player.strategy.needs_history:
            raise InputError(
                f"{player.label} reads the whole round, but advice asks a strategy about thousands "
                "of positions that were never played. Name one that goes by its view, such as lookahead."
            )
    kernels.prepare(OpenBlock.kernels(rules, [own, *rivals.seats], views=False))
    return own, rivals


def ask(
    log: Log, against: Against, samples: int | None = None, seed: int = 0, *, thorough: bool = False
) -> Advice:
    """The advice at the end of a seat's log. `thorough` gives the narrower intervals that grading needs."""
    own, rivals = ready(log.rules, against, log.players)
    if samples is not None:
        samples = whole_number(samples, "The number of samples", 1, MOST_SAMPLES)
    by_seat = rivals_in(log, log.by_seat(rivals.seats))
    seats = tuple(by_seat.get(seat, own) for seat in range(log.players))
    return answer(Query(log, seats, samples, check_seed(seed), thorough=thorough), rivals.to_json())
