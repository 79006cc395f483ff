"""A player's habits in sentences."""

from collections.abc import Callable

import numpy as np

from lab.habits.counting import Counts
from sim.core.amounts import counted, signed
from sim.games.game import Game
from sim.strategies.strategy import Player

FEWEST_ENDINGS = 3  # for a word on their usual score
_HARDLY = ("has never done so", "has done so just once", "has done so just twice")
MANY_SLIPS = 10  # in 100 moves


def too_little(turns: int, enough_turns: int) -> str:
    return (
        f"There is too little to go on: they have had {counted(turns, 'turn')}, and habits show after "
        f"about {enough_turns}. So far this is only a rough guess."
    )


def habits(counts: Counts, learned: Player) -> list[str]:
    """Each compares what they did with what the people in `stranger` would have done with their cards."""
    ends, takes, covers = counts.of["ends"], counts.of["takes"], counts.of["covers"]
    when = ("about when most do", "earlier than most", "later than most")[ends.leaning(counts.shares)]
    often = ("about as often as most", "more often than most", "less often than most")
    found = [f"Ends the round {when}{_usual_scores(counts, learned.game)}."]
    if takes.chances:
        share = f"{takes.done} of {counted(takes.chances, 'draw')}"
        found.append(f"Takes from the pile {often[takes.leaning(counts.shares)]}: on {share}.")
    if covers.chances and (leaning := covers.leaning(counts.shares)):
        found.append(f"Puts a new card over an unseen one {often[leaning]}.")
    if _share_of(learned, lambda member: not member.strategy.rare_moves) > 1 / 2:
        found.append("Plays more like a strong player than like a casual one.")
    elif _share_of(learned, lambda member: member.settings.get("slips", 0) >= MANY_SLIPS) > 1 / 2:
        found.append("Often makes moves that few others would.")
    return found


def _usual_scores(counts: Counts, game: Game) -> str:
    if len(counts.endings) < FEWEST_ENDINGS:
        times = counts.of["ends"].done
        return "" if times >= FEWEST_ENDINGS else f", and {_HARDLY[times]}"
    low, high = (signed(int(np.quantile(counts.endings, part, method="nearest"))) for part in (0.25, 0.75))
    measure = "" if game.end_measure == "score" else "an estimate of "
    return f", usually on {measure}{low if low == high else f'{low} to {high}'}"


def _share_of(mix: Player, fits: Callable[[Player], bool]) -> float:
    return sum(weight for member, weight in mix.members if fits(member))
