"""Whether the review blames good play when it takes a rival for a stranger.

Each trial is a decision, in a match under way, at which a built-in strategy would end the round. The advisor
values it against the rival who really sat there, and the review grades every move without knowing them.

    python -m tests.benchmarks.grades --trials 300
"""

import argparse
import random
from collections import Counter, defaultdict

from lab.advice.advisor import ask
from lab.play.review.grading import ERRORS, grade_of, judge
from lab.play.review.own_rounds import own_rounds
from lab.play.review.rivals import Company
from sim.play.match import Match
from sim.strategies.roster import find_strategy

# None of these is a member of `stranger`.
OTHERS = {
    "scat": ["threshold:22", "threshold:28", "rising", "card", "casual:4,10", "casual:-6,3"],
    "golf4": ["threshold:6", "threshold:14", "rising", "card", "casual:5,10", "casual:-6,3"],
    "golf6": ["threshold:8", "threshold:20", "rising", "card", "casual:7,10", "casual:-8,3"],
}
TABLES = [("scat", 2), ("golf4", 2), ("scat", 2), ("golf6", 2), ("scat", 4)]
TRUE_SAMPLES = 8000
PLAINLY_BAD = ERRORS["blunder"]


def tempting_decision(game, players, rival, seed):
    """The review's question about one of player 0, or None if the match brought none."""
    chance, match = random.Random(seed), Match(game, players, seed=seed)
    judges = [find_strategy(game, name, players) for name in ("expert", "threshold", "casual")]
    own, rival, last = chance.choice(judges), find_strategy(game, rival, players), chance.randint(1, 5)
    while True:
        played, found = match.round, []
        while not played.over:
            mine = match.seats[played.seat] == 0
            if mine and match.number == last and any(played.ends_round(j.move(played)) for j in judges):
                found.append(played.copy())
            played.play((own if mine else rival).move(played))
        if match.number == last or match.over or 0 not in match.still_in:
            break
        match.next_round()
    if not found:
        return None
    *_, reviewed = own_rounds(match, 0, [""] * players, Company().filled(players))
    position = chance.choice(found)
    return reviewed.decision(position)


def outcomes(decision, rival, seed):
    truth, advice = ask(decision.log, rival, TRUE_SAMPLES, seed), decision.work()
    best = judge(advice, truth.best.move)
    bad = [entry.move for entry in truth.moves if entry.match_behind_ci[0] >= PLAINLY_BAD]
    return Counter(
        {
            "decisions": 1,
            "best graded an error": best.is_error,
            "a blunder": best.grade == "blunder",
            "an error by the interval alone": grade_of(*best.ci) in ERRORS,
            "a blunder by it alone": grade_of(*best.ci) == "blunder",
            "plainly bad moves": len(bad),
            "caught": sum(judge(advice, move).is_error for move in bad),
        }
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=300)
    parser.add_argument("--seed", type=int, default=5000)
    given = parser.parse_args()
    totals = defaultdict(Counter)
    for seed in range(given.seed, given.seed + given.trials):
        game, players = TABLES[seed % len(TABLES)]
        rival = "expert" if seed % 3 == 0 else random.Random(f"rival {seed}").choice(OTHERS[game])
        if decision := tempting_decision(game, players, rival, seed):
            found = outcomes(decision, rival, seed)
            print(seed, game, players, rival, *map(int, found.values()), flush=True)
            for heading in (f"{game}, {players} players", "expert" if rival == "expert" else "others", "all"):
                totals[heading].update(found)
    for heading, counts in sorted(totals.items()):
        print(f"{heading}: " + ", ".join(f"{int(count)} {name}" for name, count in counts.items()))


if __name__ == "__main__":
    main()
