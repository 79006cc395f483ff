"""Fits a card to a table, and measures on fresh deals what it is worth there.

The card plays a mix: the table's rivals, and the fixed thresholds that have troubled it most so far. Single
rounds find its numbers, as they tell most for the time. Whole matches have the last word.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count, groupby
from typing import Any

from lab.rule_cards.game_cards import Dial, Settings, fitting_of
from lab.rule_cards.trials import Bout, Contest, gain_of, other_seed, sets_for
from lab.sweeps.trials import Trial
from lab.tournaments.intervals import Estimate
from lab.tournaments.runner import play_schedule
from sim.games.registry import game_of
from sim.jit.kernels import prepare
from sim.play.schedule import Schedule
from sim.rules import Rules
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Player

# Sizes are in turns played, for each candidate.
SWEEPS = (500_000, 1_000_000, 2_000_000)
MATCH_TURNS = 3_000_000
SURVEY_TURNS = 250_000
WORTH_TURNS = 8_000_000
EXPERT_TURNS = 300_000
# Slower rivals play only a share of those turns.
LOOKAHEAD_SHARE, NETWORK_SHARE, PYTHON_SHARE = 0.7, 0.08, 0.001

FIRST_STRIDES = (-4, -1, 1, 4)  # the long ones cross flat ground
THRESHOLD_WEIGHT = 0.15  # beside 1 for the table's rivals; the toughest gains this much at each sweep
REPAIRS = (0.6, 1.5, 4.0)  # what it gains instead, while it holds the card to an even share
REPAIR_STRIDES = range(-10, 11)  # as one number alone may mend it, like the 0 of two pairs
TOUGHEST = 3
# How many standard errors a gain must reach.
IN_ROUNDS, IN_MATCHES, OVER_EVEN = 1, 2.5, 3
MATCH_TRIFLE = 0.002


def _share(rival: Player) -> float:
    if not rival.strategy.compiled:
        return PYTHON_SHARE
    if rival.source_hash:
        return NETWORK_SHARE
    return LOOKAHEAD_SHARE if rival.strategy.name == "lookahead" else 1


class _Fit:
    def __init__(self, rules: Rules, players: int, rival: Player, seed: int, scale: float) -> None:
        self.rules, self.players, self.rival, self.scale = rules, players, rival, scale
        self.game, self.seeds = fitting_of(rules, players), (other_seed(seed, use) for use in count())
        self.thresholds = {
            limit: find_strategy(rules, f"threshold:{limit}") for limit in self.game.thresholds
        }
        self.weights = defaultdict[int, float](float)
        declared = next(strategy for strategy in game_of(rules).strategies if strategy.name == "card")
        usual = {parameter.name: parameter.default for parameter in declared.parameters}
        self.settings = self.game.tidied(usual | self.game.start())
        self._player = find_strategy(rules, "card", players)

    def card(self, settings: Settings | None = None) -> Player:
        return self._player.with_arguments(list((settings or self.settings).values()))

    def bout(self, rival: Player, turns: float, size: int, by_matches: bool, weight: float = 1) -> Bout:
        rules = self.rules if by_matches else self.game.round_rules
        return Bout(rules, rival, size, by_matches, turns * _share(rival) * self.scale, weight)

    def matches(self, rival: Player, turns: float) -> Bout:
        return self.bout(rival, turns, self.players, True)

    def contest(self, bouts: Sequence[Bout]) -> Contest:
        return Contest(self.card(), bouts, next(self.seeds))

    def mix(self, turns: int, sizes: dict[int, int], by_matches: bool) -> Contest:
        """The turns are shared out by weight, at each size of table."""
        rivals = [(self.rival, 1.0), *((self.thresholds[limit], own) for limit, own in self.weights.items())]
        whole = sum(weight for _, weight in rivals) * max(len(sizes) - 1, 1)
        return self.contest(
            [
                self.bout(rival, turns * weight / whole, size, by_matches, weight * share)
                for size, share in sizes.items()
                for rival, weight in rivals
            ]
        )

    def toughest(self) -> list[int]:
        """The thresholds' limits, from the one over which the card has the least edge."""
        sizes = self.game.sizes
        turns = SURVEY_TURNS / len(sizes)
        bouts = [
            self.bout(one, turns, size, False, share)
            for one in self.thresholds.values()
            for size, share in sizes.items()
        ]
        edges = self.contest(bouts).leads([self.card()]).reshape(len(self.thresholds), -1).sum(axis=1)
        return [limit for _, limit in sorted(zip(edges.tolist(), self.thresholds, strict=True))]

    def turn(
        self, dial: Dial, contest: Contest, strides: Sequence[int], errors: float, trifle: float
    ) -> None:
        """Turn it for as long as that clearly gains."""
        while strides:
            tried = {by: self.game.tidied(dial.turned(self.settings, by)) for by in strides}
            gains = contest.gains(self.card(), [self.card(each) for each in tried.values()], dial.sizes)
            clear = {
                by: gain.value
                for by, gain in zip(tried, gains, strict=True)
                if gain.value > max(errors * gain.error, trifle)
            }
            if not clear:
                return
            best = max(clear, key=clear.__getitem__)
            self.settings = tried[best]
            strides = (best,) if abs(best) == 1 else (-1, 1, best)

    def turn_for_matches(self, turns: int, strides: Sequence[int]) -> None:
        """The `strides` are for the table's rows."""
        for size, alike in groupby(self.game.match_dials(), lambda dial: min(dial.sizes or [self.players])):
            contest = self.mix(turns, {size: 1}, True)
            for dial in alike:
                self.turn(dial, contest, strides if dial.names[1:] else (-1, 1), IN_MATCHES, MATCH_TRIFLE)

    def shorten(self, contest: Contest) -> None:
        """Drop each rule, row and column that is worth no more than a trifle."""
        for change, sizes in self.game.plainer(self.settings):
            plainer = self.game.tidied(self.settings | change)
            if contest.gains(self.card(), [self.card(plainer)], sizes)[0].value > -self.game.trifle:
                self.settings.update(plainer)

    def weakest_spot(self) -> tuple[float, int]:
        """How far above an even share the card surely is against the toughest threshold, and its limit."""
        limits = self.toughest()[:TOUGHEST]
        contest = self.contest([self.matches(self.thresholds[limit], MATCH_TURNS / 2) for limit in limits])
        leads = [gain_of(lead) for lead in contest.leads([self.card()])[0]]
        return min(
            (lead.value - OVER_EVEN * lead.error, one) for lead, one in zip(leads, limits, strict=True)
        )

    def measure(self, bout: Bout) -> tuple[Estimate, int]:
        """The card's edge or share of matches, and how many rounds or matches that took."""
        card, seed = self.card(), next(self.seeds)
        sets, entrants = sets_for(card, bout, seed), [card, *[bout.rival] * (self.players - 1)]
        result = play_schedule(Schedule(self.rules, entrants, self.players, seed, bout.by_matches), sets)
        if result.partial:
            raise KeyboardInterrupt
        return Trial.of(result).estimate, sets * self.players


def fit_card(
    rules: Rules,
    players: int,
    rival: Player,
    seed: int,
    progress: Callable[[float], object],
    scale: float = 1,
) -> dict[str, Any]:
    """The card as a file of cards holds it. `scale` multiplies the size of every trial."""
    fit, expert = _Fit(rules, players, rival, seed, scale), find_strategy(rules, "expert", players)
    everyone = [fit.card(), rival, expert, *list(fit.thresholds.values())[:1]]
    prepare([kernel for kind in (False, True) for kernel in Schedule(rules, everyone, 2, 0, kind).kernels()])
    dials, trifle = fit.game.dials(), fit.game.trifle / 4

    def sweep(turns: int, strides: Sequence[int], start: float, end: float) -> Contest:
        contest = fit.mix(turns, fit.game.sizes, False)
        for done, dial in enumerate(dials):
            progress(start + (end - start) * done / len(dials))
            fit.turn(dial, contest, strides, IN_ROUNDS, trifle)
        return contest

    for number, turns in enumerate(SWEEPS):
        fit.weights[fit.toughest()[0]] += THRESHOLD_WEIGHT
        contest = sweep(turns, (-1, 1) if number else FIRST_STRIDES, number / 5, (number + 1) / 5)
    fit.shorten(contest)
    progress(0.65)
    fit.turn_for_matches(MATCH_TURNS, (-1, 1))
    lead, limit = fit.weakest_spot()
    tried = [(lead, limit, fit.settings.copy(), fit.weights.copy())]
    for number, weight in enumerate(REPAIRS):
        if lead > 0:
            break
        fit.weights[limit] += weight
        fit.shorten(sweep(SWEEPS[1], (-1, 1), 0.75 + number / 20, 0.8 + number / 20))
        fit.turn_for_matches(MATCH_TURNS // 4, REPAIR_STRIDES)
        lead, limit = fit.weakest_spot()
        tried.append((lead, limit, fit.settings.copy(), fit.weights.copy()))
    # Mending one weak spot can open a worse one.
    _, limit, fit.settings, fit.weights = max(tried, key=lambda each: each[0])

    progress(0.9)
    share, matches = fit.measure(fit.matches(rival, WORTH_TURNS))
    least, _ = fit.measure(fit.matches(fit.thresholds[limit], MATCH_TURNS))
    edge, rounds = fit.measure(Bout(rules, expert, players, False, EXPERT_TURNS * scale))
    progress(1)
    return {
        "rules": rules.to_json(),
        "players": players,
        "against": rival.label,
        "seed": seed,
        "arguments": list(fit.settings.values()),
        "thresholds": [[limit, round(weight, 2)] for limit, weight in sorted(fit.weights.items())],
        **_figures("match_share", "match_share_ci", share.value, share.low, share.high),
        "matches": matches,
        "toughest_threshold": limit,
        **_figures("threshold_share", "threshold_share_ci", least.value, least.low, least.high),
        **_figures("gives_up", "ci", -edge.value, -edge.high, -edge.low),
        "rounds": rounds,
    }


def _figures(name: str, interval: str, *figures: float) -> dict[str, Any]:
    value, *ends = (round(float(figure), 4) for figure in figures)
    return {name: value, interval: ends}
