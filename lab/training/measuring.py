"""How a policy fares against its rivals, on deals that it has not learned from."""

from collections.abc import Sequence

import numpy as np

from lab.sweeps.trials import ProgressMeter, Trial
from lab.tournaments.intervals import Estimate
from lab.training.learning import Plan
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock
from sim.play.schedule import Schedule
from sim.rules import Rules
from sim.strategies.expert.player import policy_player
from sim.strategies.expert.policy import Policy
from sim.strategies.rivals import Rivals
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Player

FEWEST_SETS = 512
CLEAR_LEAD = 1.5  # in standard errors


def trial_of(
    own: Player,
    rules: Rules,
    rivals: Sequence[Player],
    seed: int,
    sets: int,
    by_matches: bool,
    threads: int | None = None,
) -> tuple[Trial, int]:
    """With the rounds that it took. Training deals from other seeds, which it draws from this one."""
    schedule = Schedule(rules, [own, *rivals], len(rivals) + 1, seed, by_matches, in_order=True)
    result = ProgressMeter(sets, threads, None).play(schedule, sets)
    return Trial.of(result), result.rounds


def rounds_a_set(rules: Rules, players: int, by_matches: bool) -> int:
    """Roughly, with a set of as many deals or matches as there are players."""
    in_a_match = rules.rounds_in_match or (rules.starting_standing + 1) * players - 2
    return players * (in_a_match if by_matches else 1)


def _sets_in(rounds: int, rules: Rules, players: int, by_matches: bool) -> int:
    return max(rounds // rounds_a_set(rules, players, by_matches), FEWEST_SETS)


def match_share(
    strategy: str, rules: Rules, rivals: Rivals, seed: int, rounds: int, threads: int | None
) -> Estimate:
    """Over matches of about that many rounds in all."""
    players = rivals.count + 1
    own, sets = find_strategy(rules, strategy, players), _sets_in(rounds, rules, players, True)
    return trial_of(own, rules, rivals.seats, seed, sets, True, threads)[0].estimate


def is_better(trained: Policy, untrained: Policy, plan: Plan, threads: int | None) -> bool:
    """At the full table, on about as many rounds as the plan has taught."""
    rules, players = plan.rules, trained.players
    sets = _sets_in(plan.rounds, rules, players, plan.by_matches)
    seed = int(np.random.default_rng([plan.seed, plan.lessons, plan.players]).integers(2**63))
    after, before = (
        trial_of(
            policy_player(policy, rules, players, "own"),
            rules,
            plan.rivals,
            seed,
            sets,
            plan.by_matches,
            threads,
        )[0]
        for policy in (trained, untrained)
    )
    lead = after.lead_over(before)
    return lead.value > CLEAR_LEAD * lead.error


def usual_costs(own: Player, rules: Rules, rivals: Rivals, seed: int) -> tuple[float, ...]:
    """What a round costs the player on average, and then each rival."""
    players, random = rivals.count + 1, np.random.default_rng(seed)
    costs = []
    for seat in range(players):
        block = OpenBlock(rules, players, int(random.integers(2**63)), LANES)
        costs.append(np.roll(block.play_out(rivals.around(seat, own)).costs.mean(axis=0), -seat))
    return tuple(np.mean(costs, axis=0).tolist())
