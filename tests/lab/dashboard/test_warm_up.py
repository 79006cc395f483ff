"""What the dashboard compiles before anybody asks."""

from lab.dashboard import warm_up
from sim import load_rules
from sim.play.schedule import Schedule
from sim.strategies.roster import built_in, find_strategy


def test_each_kind_of_table_that_a_visitor_chooses_is_compiled_once(monkeypatch):
    asked, rules = [], load_rules("scat")
    monkeypatch.setenv("KNOCKLAB_WARM_UP", "1")
    monkeypatch.setattr(warm_up, "_begun", set())
    monkeypatch.setattr(warm_up, "_HEAD_START_SECONDS", 0)
    monkeypatch.setattr(warm_up, "prepare", asked.extend)
    monkeypatch.setattr(warm_up._for_the_rest, "submit", lambda work, *given: work(*given))
    for players in (2, 3):
        warm_up.start(rules, players)
        entrants = [find_strategy(rules, name, players) for name in built_in(rules)]
        assert set(Schedule(rules, entrants, players, seed=0).kernels()) <= set(asked)
        asked.clear()
    warm_up.start(load_rules({"preset": "scat", "lives": 2}), 4)
    assert not asked
