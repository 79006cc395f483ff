"""Changes the hidden cards of a round, by other means than the sampler's, to show that nothing leaks."""

import random

from sim.engine.dealing import restock, stock_of
from sim.games.golf.scoring import UNKNOWN
from sim.play.position import Position


def redeal(played, seat, seed):
    """A position in which the cards that `seat` cannot place have changed places, with fresh luck."""
    state, slots = played._state.copy(), range(played.rules.hand_size)
    places = [
        (state.hand, (owner, slot, 0))
        for owner in range(played.players)
        for slot in slots
        if not (played.known if owner == seat else played.shown)[owner][slot]
    ]
    if played.drawn and not played.taken and seat != played.seat:
        places.append((state.drawn, 0))
    pool = stock_of(state) + [rows[place] for rows, place in places]
    # Neither the true hands nor the true key may leave a trace: the key would give the true next card.
    chance = random.Random(seed)
    pool = chance.sample(sorted(pool), len(pool))
    state.key_low[0], state.key_high[0] = chance.getrandbits(32), chance.getrandbits(32)
    state.seed, state.scripted = chance.getrandbits(64), 0
    for rows, place in places:
        rows[place] = pool.pop()
    restock(state, pool)
    for owner in range(played.players):
        hand = [state.hand[owner, slot, 0] for slot in slots]
        if hasattr(state, "halves"):
            state.halves[owner, 0] = int(2 * played.rules.score(hand))
        for slot in slots if hasattr(state, "known") else ():
            if state.known[owner, slot, 0] != UNKNOWN:
                state.known[owner, slot, 0] = played.rules.deck.rank_of(hand[slot])
    return Position(played.rules, state)
