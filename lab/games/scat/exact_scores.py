from collections import Counter
from itertools import combinations

from sim.games.scat.rules import ScatRules


def ways(rules: ScatRules) -> dict[float, int]:
    return Counter(map(rules.score, combinations(range(rules.deck_size), rules.hand_size)))
