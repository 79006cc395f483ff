from collections import defaultdict

import numpy as np
import pytest

import lab
import sim
from lab.charts import starting_hands_chart

THRESHOLDS = {"plays": "threshold:25", "against": "threshold:21"}


def test_scat_hands_come_up_as_often_as_they_should_and_a_dealt_31_counts():
    rules = {"preset": "scat", "three_of_a_kind": 30.5}
    hands = lab.starting_hands(rules, rounds=200_000, **THRESHOLDS).set_index("dealt_score")
    exact = lab.exact_dealt_scores(rules).set_index("dealt_score").exact
    assert hands.index.tolist() == exact.index.tolist()
    assert exact.between(hands.share_low, hands.share_high).mean() > 0.85
    assert hands.edge[31] == pytest.approx(1, abs=0.02)
    assert hands.high[8] < hands.low[21] < hands.high[21] < hands.low[30.5]
    overall = lab.tournament(rules, list(THRESHOLDS.values()), rounds=200_000, seed=5).pairs.edge[0]
    assert hands.share @ hands.edge == pytest.approx(overall, abs=0.012)


@pytest.mark.parametrize(
    ("preset", "seen"), [("golf4", (2, 3)), ("golf6", (0, 1)), ("golf6-flip", ()), ("golf12", (0, 1))]
)
def test_golf_goes_by_the_cards_that_the_player_has_seen(preset, seen):
    """`threshold` turns up its first slots, which lie in one row. So only with four cards can they pair."""
    rules, edges = sim.load_rules(preset), defaultdict(list)
    points, block, seats = (
        dict(zip(rules.deck.rank_names, rules.points, strict=True)),
        sim.Block(rules, seed=7, deals=50),
        list(THRESHOLDS.values()),
    )
    by_seat = [block.play_out(seats).edges(0), block.play_out(seats[::-1]).edges(1)]
    for deal in range(50):
        hand = sim.Round(rules, seed=7, deal=deal).hands[deal % 2]
        ranks = [card.rstrip("CDHS") for card in np.take(hand, seen)]
        score = 0 if preset == "golf4" and len(set(ranks)) == 1 else sum(points[rank] for rank in ranks)
        edges[score].append(by_seat[deal % 2][deal])
    hands = lab.starting_hands(rules, rounds=50, seed=7, **THRESHOLDS)
    assert hands.dealt_score.tolist() == sorted(edges)
    assert hands.edge.tolist() == pytest.approx([np.mean(edges[score]) for score in sorted(edges)])
    assert hands.share.tolist() == [len(edges[score]) / 50 for score in sorted(edges)]


def test_the_chart_leaves_out_rare_hands_and_says_so():
    hands = lab.starting_hands("scat", 3, rounds=3000, **THRESHOLDS)
    chart = starting_hands_chart(hands, "scat")
    assert (
        list(chart.data[0].x)
        == hands.query("rounds >= 30").dealt_score.tolist()
        != hands.dealt_score.tolist()
    )
    assert "left out" in chart.layout.meta["note"]
