"""What a sweep found, in sentences."""

from collections.abc import Callable
from dataclasses import replace

from lab.sweeps.axes import is_threshold
from lab.sweeps.trials import Plan
from lab.sweeps.tuning import Tuning
from lab.tournaments.summary import figure
from sim.games.registry import game_of
from sim.strategies.rivals import Rivals

_HARDLY_EVER = 0.02


def named_rivals(plan: Plan) -> Rivals:
    """A threshold means nothing to a reader without its number."""
    given = [one.with_arguments(one.arguments) if is_threshold(one) else one for one in plan.rivals.given]
    return replace(plan.rivals, given=tuple(given))


def sentence(tuning: Tuning) -> str:
    rivals, (first, *others) = named_rivals(tuning.plan), tuning.trials.values()
    table = rivals.label if rivals.count == len(rivals.given) else f"{rivals.count} players of {rivals.label}"
    settings = ", ".join(f"{name} = {tuning.best[place]}" for name, place in tuning.swept.items())
    if is_threshold(tuning.plan.player):
        advice = f"the best fixed rule is {_rule(tuning)}"
    elif others and all((trial.groups == first.groups).all() for trial in others):
        advice = f"every setting tried did just as well as {settings}"
    else:
        advice = f"the best setting found is {settings}"
    return f"Against {table}, {advice}: on fresh deals that {outcome(tuning)}."


def _rule(tuning: Tuning) -> str:
    """The winning threshold as a rule that a player can follow."""
    (limit,), (lowest, highest) = tuning.best, tuning.plan.rules.score_range
    game = game_of(tuning.plan.rules)
    if game.high_scores_win:
        never, always, when = limit >= highest, limit <= lowest, f"your hand scores {limit} or more"
    else:
        never, always = limit < lowest, limit >= highest
        reckoning = "you reckon" if game.end_measure == "estimate" else "it leaves"
        when = f"{reckoning} your layout at {limit} points or fewer"
    if tuning.knock_share < _HARDLY_EVER and (never or tuning.plan.sets >= 1 / _HARDLY_EVER):
        return f"to wait for a rival to {game.end_verb} (threshold {limit})"
    moment = f"at the first chance (threshold {limit})" if always else f"as soon as {when}"
    return f"to {game.end_verb} {moment}"


def outcome(tuning: Tuning) -> str:
    """How the winner did on the fresh deals, such as "breaks even"."""
    found, unit = tuning.confirmed, tuning.plan.unit
    if tuning.plan.by_matches:
        return f"wins {figure(found, scale=100, unit='%')} of matches"
    if found.low == found.high == 0:
        return "breaks even"
    if found.low <= 0 <= found.high:
        return f"about breaks even, at {figure(found, sign='+')} {unit} a round"
    if found.value > 0:
        return f"gains {figure(found)} {unit} a round"
    return f"still loses by {figure(-found)} {unit} a round"


def verdict(tuning: Tuning, name: Callable[[str], str] = str) -> str:
    """Whether the fresh deals bore the winner out against the runner-up. `name` words their labels."""
    lead = tuning.lead
    if lead is None:
        return "There was only one candidate."
    winner, second = (name(tuning.label(point)) for point in list(tuning.trials)[:2])
    if tuning.plan.by_matches:
        gap = f"{figure(lead, scale=100, sign='+')} percentage points"
    else:
        gap = f"{figure(lead, sign='+')} {tuning.plan.unit} a round"
    if lead.low > 0:
        return f"The fresh deals confirm that {winner} does better than the runner-up, {second} ({gap})."
    if lead.high < 0:
        return f"On the fresh deals {winner} fell behind the runner-up, {second} ({gap}); play more."
    return f"The fresh deals cannot tell {winner} from the runner-up, {second} ({gap})."
