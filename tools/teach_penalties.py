"""Make `expert`'s policy for tables where a failed knock costs many points, from its policy for any table.

    python -m tools.teach_penalties GAME [--rounds 1500k]

There a round may be a long wait for someone else to end it, which is nearly another game. Fit the reflexes
afterwards.
"""

import argparse
from dataclasses import replace

from lab.counts import parse_count
from lab.training.course import follow
from lab.training.learning import Plan
from lab.training.tables import table_with_high_penalty
from lab.training.train import checkpoint_of
from sim.strategies.expert.policy import load_policy
from sim.strategies.expert.shipped import ANY_TABLE, HIGH_PENALTY, WITH_PENALTY_POLICY, shipped_file

SEED, RATE, TEMPERATURE = 3, 1e-3, 0.012


def teach(game: str, rounds: int) -> None:
    start, out = load_policy(shipped_file(game, ANY_TABLE)), shipped_file(game, HIGH_PENALTY)
    start = replace(
        start, command=f"{start.command} && python -m tools.teach_penalties {game} --rounds {rounds}"
    )
    plan = Plan(start.rules, start.players, SEED, rounds, RATE, TEMPERATURE)
    plan = replace(plan, table_inputs=start.table_inputs, some_table=table_with_high_penalty)
    follow([plan], start, checkpoint=checkpoint_of(out), threads=1).save(out)
    checkpoint_of(out).unlink(missing_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=WITH_PENALTY_POLICY)
    parser.add_argument("--rounds", default="1500k")
    given = parser.parse_args()
    teach(given.game, parse_count(given.rounds))
