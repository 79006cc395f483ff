"""`lab.sweep`."""

from lab.sweeps.axes import Over
from lab.sweeps.result import SweepResult
from lab.sweeps.trials import Plan, Progress
from lab.sweeps.tuning import tune
from lab.tournaments.entry import read_size
from lab.tournaments.setup import seed_or_fresh
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.rivals import Against, find_rivals
from sim.strategies.roster import StrategySpec, find_strategy

USUAL_RIVAL = "lookahead"


def usual_rounds(rules: Rules) -> int:
    """For each candidate. A round that is played for points takes longer, and tells more."""
    return 40_000 if rules.cost_unit == "points" else 100_000


def sweep(
    rules: RulesSpec,
    strategy: StrategySpec = "threshold",
    *,
    against: Against = USUAL_RIVAL,
    over: Over | None = None,
    players: int = 2,
    rounds: int | str | None = None,
    matches: int | str | None = None,
    seed: int | None = None,
    threads: int | None = None,
    compiled: bool = True,
    progress: Progress | None = None,
) -> SweepResult:
    """Find the parameters with which `strategy` does best at a table of `against`, and confirm them.

    `against` is one strategy for all the rivals, or a list with one for each. `over` maps the parameters to
    tune to their values, or to None for a search of the declared range; by default all are searched, but
    for `casual`'s habits. `rounds` or `matches` count for each candidate, and all candidates get the same
    deals. `progress` is told the fraction done. With `compiled` false, strategies that are not built in run
    as plain Python.
    """
    plan = plan_sweep(rules, strategy, against, over, players, rounds, matches, seed, threads, compiled)
    return SweepResult(tune(plan, progress))


def plan_sweep(
    rules: RulesSpec,
    strategy: StrategySpec,
    against: Against,
    over: Over | None,
    players: int,
    rounds: int | str | None,
    matches: int | str | None,
    seed: int | None,
    threads: int | None,
    compiled: bool,
) -> Plan:
    loaded = load_rules(rules)
    players = loaded.check_players(players)
    if rounds is None and matches is None:
        rounds = usual_rounds(loaded)
    return Plan(
        rules=loaded,
        player=find_strategy(loaded, strategy, players, compiled=compiled),
        rivals=find_rivals(loaded, against, players, compiled=compiled),
        over=over,
        players=players,
        sets=read_size(rounds, matches).size(players).sets,
        by_matches=matches is not None,
        seed=seed_or_fresh(seed),
        threads=threads,
    )
