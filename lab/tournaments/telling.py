"""How many ordinary matches it takes for the better of two players to have won more than the other."""

import math
from collections.abc import Iterator
from itertools import count
from statistics import NormalDist

from lab.tournaments.intervals import Estimate

SURE = 0.95
# Beyond so many matches that one of the two wins, or so many in all, the normal curve serves.
MOST_WINS_COUNTED, MOST_MATCHES_COUNTED = 500, 20_000
NOT_MEASURED = Estimate(math.nan, math.nan, math.nan, math.nan)


def chances_ahead(own: float, rival: float) -> Iterator[float]:
    """After 1, 2, ... matches, the chance of having won more than the rival, from their shares of wins.

    The chance of being level follows Legendre's recurrence, so a further match takes only one step.
    """
    neither, ahead, level, level_before = 1 - own - rival, 0.0, 1.0, 0.0
    for played in count():
        level_next = (
            (2 * played + 1) * neither * level - played * (neither**2 - 4 * own * rival) * level_before
        ) / (played + 1)
        # Half of those who draw level come from a lead.
        ahead += own * level - (level_next - neither * level) / 2
        level_before, level = level, level_next
        yield ahead


def matches_needed(lead: float, together: float) -> float:
    """The fewest for a player who wins `lead` more of the matches than the rival. Infinite without a lead.

    `together` is the share of matches that either of the two wins.
    """
    if lead <= 0:
        return math.inf
    together = max(together, lead)
    reach = NormalDist().inv_cdf(SURE) * math.sqrt(together - lead**2)
    # Being level is not enough, but two who win every match between them are never level after an odd number.
    margin = 0 if together == 1 else 0.5
    rough = math.ceil(((reach + math.sqrt(reach**2 + 4 * lead * margin)) / (2 * lead)) ** 2)
    if rough * together > MOST_WINS_COUNTED or rough > MOST_MATCHES_COUNTED:
        return rough if margin else rough | 1
    chances = chances_ahead((together + lead) / 2, (together - lead) / 2)
    return next(played for played, chance in enumerate(chances, 1) if chance >= SURE)


def matches_to_tell(lead: Estimate, together: float) -> Estimate:
    """For whichever of the two is ahead. The interval has no upper end if the lead could be luck."""
    lead = -lead if lead.value < 0 else lead
    needed = (matches_needed(each, together) for each in (lead.value, lead.high, lead.low))
    return Estimate._make([*needed, math.nan])


def matches_in_words(needed: Estimate) -> str:
    """Such as "11", "85 (79 to 93)" or "at least 2,400"."""
    if needed.low == math.inf:
        return "never"
    if needed.high == math.inf:
        return f"at least {_round_number(needed.low)}"
    value, low, high = map(_round_number, needed[:3])
    return value + f" ({low} to {high})" * (low != high)


def _round_number(matches: float) -> str:
    return f"{float(f'{matches:.3g}'):,.0f}"


def telling_sentence(needed: Estimate, better: str) -> str:
    """`better` names the player who is ahead."""
    if needed.low == math.inf:
        return "They play alike, so no number of matches can tell them apart."
    words = matches_in_words(needed)
    if needed.high == math.inf:
        return f"Their difference could be luck. To tell who is better would take {words} ordinary matches."
    number, space, interval = words.partition(" ")
    matches = f"{number} ordinary match{'es' * (needed.value > 1)}{space}{interval}"
    return f"After {matches}, {better} is ahead in wins 19 times in 20."
