"""What Dask costs: the same tournament on threads, and on a local cluster with as many worker processes.

    python tests/benchmarks/cluster.py [--seconds 60] [--workers 2]

Run it on an idle machine. It takes a little over twice `--seconds`.
"""

import argparse
import time

from distributed import LocalCluster

import lab
from lab.tournaments.workers import count_threads


def play(rounds, **where):
    start = time.perf_counter()
    result = lab.tournament("scat", ["threshold:21", "threshold:25"], rounds=rounds, seed=1, **where)
    return result, time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--workers", type=int, default=count_threads(None))
    asked = parser.parse_args()
    trial, _ = play("50M", threads=asked.workers)
    rounds = int(trial.rounds_per_second * asked.seconds)
    threaded, threaded_wall = play(rounds, threads=asked.workers)
    with LocalCluster(
        n_workers=asked.workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        clustered, clustered_wall = play(rounds, scheduler=cluster.scheduler_address)
    if clustered.tally != threaded.tally:
        raise SystemExit("The results differ.")
    print(f"{threaded.rounds:,} rounds, {asked.workers} threads or workers, identical results")
    print(f"threads: {threaded.seconds:.1f} s playing, {threaded_wall:.1f} s in all")
    print(f"cluster: {clustered.seconds:.1f} s playing, {clustered_wall:.1f} s with connecting and loading")
    print(f"overhead: {clustered.seconds / threaded.seconds - 1:+.1%} playing, ", end="")
    print(f"{clustered_wall / threaded_wall - 1:+.1%} in all")
    print(f"a trillion rounds: {1e12 / clustered.rounds_per_second * asked.workers / 3600:.1f} core-hours")


if __name__ == "__main__":
    main()
