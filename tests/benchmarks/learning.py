"""Whether `learn` predicts a player's later moves better than `stranger` does.

    uv run python -m tests.benchmarks.learning [SEED]

No rival here is a member of `stranger`. Each is watched from the next seat, so unseen cards stay unseen.
The gain is the log of how much likelier the learned mix finds a later round's moves, with its 95% interval.
"""

import sys

import numpy as np

import sim
from lab.habits.learning import learn_from
from sim.play.belief.kinds import support
from sim.play.records import replay
from sim.play.sampling import sample

ROUNDS, LATER_ROUNDS = 40, 60
RIVALS = {
    "scat": ["threshold:19", "threshold:24", "threshold:29", "rising", "card", "lookahead:3,8", "casual"],
    "golf4": ["threshold:0", "threshold:10", "rising", "card", "lookahead:3,8", "casual"],
    "golf6": ["threshold:8", "threshold:30", "card", "lookahead:3,8", "casual"],
}
EVERY_GAME = ["casual:4,10", "casual:-3,2,appetite=-3,watch=3"]


def watched(preset, rival, players, rounds, seed):
    records = sample(preset, [rival] + ["stranger"] * (players - 1), rounds, seed)
    return [replay(record).log.as_seen_by(1) for record in records]


def gains(learned, logs):
    stranger = sim.find_strategy(logs[0].rules, "stranger", logs[0].players)
    weights = {member.identity: weight for member, weight in learned.members}
    by_member = np.array([weights[member.identity] for member, _ in stranger.members])
    return np.log([support(log, {0: stranger})[0] @ by_member for log in logs])


def main(seed):
    for preset, rivals in RIVALS.items():
        for rival in rivals + EVERY_GAME:
            for players in (2, 4) if rival in EVERY_GAME else (2,):
                logs = watched(preset, rival, players, ROUNDS + LATER_ROUNDS, seed)
                learned = learn_from([(log, 0) for log in logs[:ROUNDS]], rival)
                found = gains(learned, logs[ROUNDS:])
                reach = 1.96 * found.std(ddof=1) / len(found) ** 0.5
                print(f"{preset} {players} {rival:32} {found.mean():+.2f} ± {reach:.2f}", *learned.habits)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1)
