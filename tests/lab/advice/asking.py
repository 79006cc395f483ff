"""Shortcuts to the advisor's parts."""

from lab.advice.advisor import ready
from lab.advice.query import Query
from lab.advice.valuing import answer
from sim.play.belief.sampler import sample
from sim.strategies.rivals import find_rivals


def seen_log(position):
    return position.log.as_seen_by(position.seat)


def table(rules, against, players, seat=0):
    own, rivals = ready(rules, against, players)
    return tuple(rivals.around(seat, own))


def sampled(log, against, **more):
    """With nothing counted exactly."""
    return answer(Query(log, table(log.rules, against, log.players, log.seat), exact=False, **more), against)


def deals(log, against=None, lanes=2048):
    rivals = log.by_seat(find_rivals(log.rules, against, log.players).seats) if against else {}
    return sample(log, rivals, [1], lanes).block


def assert_followed(position, against=None, lanes=2048):
    view = deals(seen_log(position), against, lanes).position(0).view()
    assert view._replace(random=0) == position.view()._replace(random=0)
