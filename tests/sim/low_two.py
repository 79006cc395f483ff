"""Low Two, a fourth game that only the tests know. The manual's recipe for adding a game follows this file.

Each player holds two cards. A turn draws or takes a card and discards one, or knocks. A hand costs the sum of
its ranks, from 0 for a two, and the lowest total after a few rounds wins.
"""

from dataclasses import dataclass
from typing import NamedTuple

from sim.core.cards import ACE
from sim.core.moves import BY_KNOCK, DRAW, KNOCK, NOBODY, OVER, PLACE, STOCK, TAKE, WAIT
from sim.engine import dealing, turns
from sim.engine.ranks_and_suits import rank_of
from sim.engine.state import DECK_ROWS, SEATS, State, by_lane, by_slot, constant
from sim.games.decisions import Parameter, built_in
from sim.games.game import Game
from sim.games.options import amounts, option
from sim.games.rules import Preset, Rules
from sim.jit.lanes import each_lane
from sim.jit.marks import inlined
from sim.jit.values import bits, byte, item, most, pick, position

NEW_CARD = 2  # the discard that keeps the hand
PRESETS = {"low2": Preset("Low Two: hold two low cards")}


# 1. The rules.
@dataclass(frozen=True, repr=False)
class LowTwoRules(Rules):
    rounds: int = option(
        "number",
        3,
        "The match",
        "How many rounds make a match?",
        amounts(range(1, 10), "a match is {}", "round"),
    )

    game, game_title, hand_size, max_players, cost_unit = "low2", "Low Two", 2, 4, "points"
    presets = PRESETS
    score_range = (0, 2 * ACE)

    @property
    def rounds_in_match(self):
        return self.rounds

    def score(self, cards):
        return sum(map(rank_of, cards))


# 2. The state and the steps.
class LowTwoState(State):
    slots, hand = constant(2), by_slot(SEATS, 2)
    stock_rows, stock = constant(DECK_ROWS), by_lane("u1", each=DECK_ROWS)
    knock_score = by_lane("i2", counted=True)  # noted at the knock


class Moment(NamedTuple):
    players: int
    seat: int
    turn: int


@inlined
def moment(state):
    return Moment(state.players, state.seat, state.turn)


@inlined
def hand_score(state, seat, lane):
    return byte(rank_of(state.hand[seat, 0, lane]) + rank_of(state.hand[seat, 1, lane]))


@inlined
def is_legal(state, now, decision, move, lane):
    return bits(move) < pick((decision == DRAW) & (state.knocker[lane] != NOBODY), KNOCK, 3)


@inlined
def _draw(state, now, lane):
    moving, move = state.phase[lane] == DRAW, state.move[lane]
    takes, draws = moving & (move == TAKE), moving & (move == STOCK)
    state.drawn[lane] = pick(takes, state.top[lane], dealing.draw_card(state, draws, lane))
    state.taken[lane] = takes
    state.turns[lane] = pick(moving, bits(now.turn), state.turns[lane])
    state.phase[lane] = pick(takes | draws, PLACE, pick(moving, WAIT, OVER))
    turns.note_knock(state, now, moving & (move == KNOCK), lane)
    turns.note_knock_score(state, moving & (move == KNOCK), hand_score(state, now.seat, lane), lane)


@inlined
def _discard(state, now, lane):
    moving = state.phase[lane] == PLACE
    slot = pick(moving, state.move[lane], NEW_CARD)
    first, second, drawn = state.hand[now.seat, 0, lane], state.hand[now.seat, 1, lane], state.drawn[lane]
    state.top[lane] = pick(moving, item((first, second, drawn), slot), state.top[lane])
    state.hand[now.seat, 0, lane] = pick(slot == 0, drawn, first)
    state.hand[now.seat, 1, lane] = pick(slot == 1, drawn, second)
    state.phase[lane] = pick(moving, WAIT, state.phase[lane])
    return turns.end_turn(state, now, BY_KNOCK, lane)


def deal(state):
    turns.open_round(state)


def advance(state):
    now = moment(state)
    if turns.refuses_moves(is_legal, state, now):
        return
    if state.decision == DRAW:
        dealing.reshuffle(state)
        dealing.aim_draws(state)
        each_lane(_draw, state.width, state, now)
        state.decision = PLACE
    else:
        state.live = each_lane(_discard, state.width, state, now)
        turns.pass_turn(state)


@inlined
def _score(state, seat, lane):
    state.score[seat, lane] = state.cost[seat, lane] = hand_score(state, seat, lane)


def showdown(state):
    for seat in range(state.players):
        each_lane(_score, state.count, state, seat)
    turns.add_to_totals(state)


# 3. The view and the strategies.
class LowTwoView(NamedTuple):
    turn: int
    can_knock: bool
    score: int
    ranks: tuple[int, int, int]
    """Of the hand, then of the top discard or the card drawn."""


@inlined
def see(state, now, decision, lane):
    offered = pick(decision == DRAW, state.top[lane], state.drawn[lane])
    ranks = rank_of(state.hand[now.seat, 0, lane]), rank_of(state.hand[now.seat, 1, lane]), rank_of(offered)
    return LowTwoView(now.turn, state.knocker[lane] == NOBODY, hand_score(state, now.seat, lane), ranks)


@built_in(limit=Parameter(6, 0, 2 * ACE))
def threshold(view, limit):
    """Knocks on `limit` or less. Takes a low discard."""
    return pick(view.can_knock & (view.score <= limit), KNOCK, pick(view.ranks[2] < 4, TAKE, STOCK))


@inlined
def discard_highest(view):
    return position(view.ranks, most(view.ranks))


# 4. The game.
LOW_TWO = Game(
    rules=LowTwoRules,
    family="low2",
    state=LowTwoState,
    deal=deal,
    advance=advance,
    showdown=showdown,
    moment=moment,
    is_legal=is_legal,
    see=see,
    events={DRAW: ("stock", "take", "knock"), PLACE: ("discard",) * 3},
    strategies=[threshold],
    defaults={PLACE: discard_highest},
)
