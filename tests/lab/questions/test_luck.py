import numpy as np
import pytest

import lab
import sim
from lab.charts import luck_chart
from sim.play.open_block import OpenBlock


def share_between_deals(rules, players, plays, against):
    """An analysis of variance: each deal is laid out card by card, and played with 16 other stocks."""
    rules, replays, by_deal = sim.load_rules(rules), 16, []
    own, rival = (sim.find_strategy(rules, name, players) for name in (plays, against))
    for seed in range(6):
        dealt, seat = OpenBlock(rules, players, seed, 2048), seed % players
        cards = np.column_stack([dealt.row("hand").transpose(0, 2, 1).reshape(2048, -1), dealt.row("top")])
        seats = [own if place == seat else rival for place in range(players)]
        blocks = (
            OpenBlock(rules, players, 100 * (seed + 1) + each, 2048, cards=cards) for each in range(replays)
        )
        by_deal.append(np.column_stack([block.play_out(seats).edges(seat) for block in blocks]))
    edges = np.concatenate(by_deal)
    return 1 - edges.var(axis=1, ddof=1).mean() / edges.var()


@pytest.mark.parametrize(
    ("rules", "players", "plays", "against"),
    [
        ("scat", 2, "threshold:18", "mix:threshold:15@1+threshold:24@1"),
        ({"preset": "golf4", "rounds": 1}, 3, "threshold:20", "threshold:9"),
    ],
)
def test_the_deals_share_is_that_of_an_analysis_of_variance(rules, players, plays, against):
    share = lab.luck(rules, players, plays=plays, against=against, matches=100_000, seed=1).deal_share
    assert share.high - share.low < 0.02
    assert share.low - 0.007 < share_between_deals(rules, players, plays, against) < share.high + 0.007


def test_its_intervals_hold_the_truth_about_19_times_in_20():
    def measure(matches, seed):
        rules = {"preset": "scat", "lives": 1}
        found = lab.luck(rules, plays="threshold:25", against="threshold:17", matches=matches, seed=seed)
        return found.match_share, found.deal_share

    truths = measure(400_000, 1000)
    held = [
        each.low <= truth.value <= each.high
        for seed in range(20)
        for each, truth in zip(measure(1000, seed), truths, strict=True)
    ]
    assert sum(held) >= 35


def test_it_agrees_with_a_tournament_and_names_whoever_is_ahead():
    found = lab.luck("scat", plays="threshold:17", against="threshold:25", matches=5000, seed=3)
    played = lab.tournament("scat", ["threshold:17", "threshold:25"], matches=5000, seed=3)
    assert found.match_share.value == pytest.approx(played.standings.win_rate[1])
    assert (
        found.matches_to_tell.value == played.pairs.matches_to_tell[0] == found.to_json()["matches_to_tell"]
    )
    assert "the rival is ahead in wins" in " ".join(repr(found).split())
    chances = found.chances()
    assert chances.query("behind >= 0.95").matches.min() == found.matches_to_tell.value
    assert luck_chart(chances).data[0].name == "Behind"
