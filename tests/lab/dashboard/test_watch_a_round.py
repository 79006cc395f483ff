from lab.dashboard.tournament.drawing import draw_table, tell_result
from sim import Round


def test_a_hand_has_one_score_when_a_penalty_applies():
    played = Round({"preset": "golf4", "failed_knock_points": 10}, cards="9C KH 9D KS 5H AC QS AD 8C 7C")
    for move in ("knock", "stock", "toss"):
        played.play(move)
    assert "Seat 0, score 25" in draw_table(played, ["a", "b"])
    assert tell_result(played) == (
        "Seat 0 scores 25. That is 15 for the cards and 10 for ending the round and being beaten. "
        "Seat 1 scores 0."
    )
