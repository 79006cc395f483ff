"""How `expert` fares against `threshold` and `lookahead` at the parameters that do best against it.

    uv run python -m tests.benchmarks.expert_strength [PRESET ...]

Parameters are chosen on one seed's deals, and the figures come from another's.
"""

import sys

import lab
import sim
from sim.strategies.roster import built_in

TUNING_SEED, FRESH_SEED = 1, 2
TABLES = {"scat": [2, 4], "golf4": [2], "golf6": [2], "golf6-classic": [2], "golf6-flip": [2]}
TUNING_ROUNDS, ROUNDS, MATCHES = 20_000, 200_000, 20_000


def edge_of_expert(preset, players, rival, seed, **size):
    """With the rival in every other seat: the edge, or the share of matches won, and its interval."""
    result = lab.tournament(preset, ["expert"] + [rival] * (players - 1), players=players, seed=seed, **size)
    if "matches" in size:
        row = result.standings.set_index("strategy").loc["expert"]
        return row.win_rate, row.win_low, row.win_high
    # The copies are alike, so the mean of their intervals' ends can only be too wide.
    return tuple(result.pairs.query("a == 'expert'")[["edge", "low", "high"]].mean())


def toughest(preset, players, strategy):
    """Climb from the defaults, one parameter at a time, with ever smaller steps."""
    edges = {}

    def edge(arguments):
        spec = f"{strategy.name}:{','.join(map(str, arguments))}"
        if spec not in edges:
            edges[spec] = edge_of_expert(preset, players, spec, TUNING_SEED, rounds=TUNING_ROUNDS)[0]
        return edges[spec]

    best = [parameter.default for parameter in strategy.parameters]
    for size in (4, 2, 1):
        for index, parameter in enumerate(strategy.parameters):
            step = size * max((parameter.high - parameter.low) // 100, 1)
            while True:
                values = [
                    best[index],
                    max(best[index] - step, parameter.low),
                    min(best[index] + step, parameter.high),
                ]
                better = min(([*best[:index], value, *best[index + 1 :]] for value in values), key=edge)
                if better == best:
                    break
                best = better
    return sim.find_strategy(preset, f"{strategy.name}:{','.join(map(str, best))}", players).label


def show(estimate, digits=3):
    value, low, high = estimate
    return f"{value:.{digits}f} ± {max(value - low, high - value):.{digits}f}"


def every_threshold():
    specs = [f"threshold:{limit}" for limit in range(32)]
    found = {spec: edge_of_expert("scat", 2, spec, FRESH_SEED, matches=20_000) for spec in specs}
    worst = min(found, key=found.get)
    print(f"scat, lowest share of matches against any threshold: {show(found[worst])} ({worst})", flush=True)


def main():
    for preset in sys.argv[1:] or TABLES:
        if preset == "scat":
            every_threshold()
        for players in TABLES[preset]:
            for name in ("threshold", "lookahead"):
                rival = toughest(preset, players, built_in(preset)[name])
                edge = edge_of_expert(preset, players, rival, FRESH_SEED, rounds=ROUNDS // (players - 1))
                wins = edge_of_expert(preset, players, rival, FRESH_SEED, matches=MATCHES // players)
                print(f"| {preset} | {players} | {rival} | {show(edge)} | {show(wins)} |", flush=True)


if __name__ == "__main__":
    main()
