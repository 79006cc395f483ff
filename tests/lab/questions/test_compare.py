import json

import pytest

import lab
from lab.charts import comparison_chart

FIGURES = (
    "rounds_per_match turns_per_round failed_knocks leader_share expert_share matches_to_tell deal_share"
)
SMALL = {"matches": 2000, "seed": 1}


@pytest.fixture(scope="module")
def minimum():
    return lab.compare(["scat", {"preset": "scat", "min_knock": 27}, "scat"], **SMALL)


def test_the_figures_are_those_of_tournaments_on_the_same_deals(minimum):
    table = minimum.tables[1]
    equals = lab.tournament(table["rules"], ["stranger"] * 2, **SMALL)
    assert table["rounds_per_match"] == pytest.approx(equals.rounds / equals.matches)
    assert table["turns_per_round"] == pytest.approx(equals.turns_per_round)
    assert table["failed_knocks"] == pytest.approx(1 - equals.knock_outcomes(()).held_rate.item())
    assert table["leader_share"] == pytest.approx(equals.seats.win_rate[0])
    skill = lab.tournament(table["rules"], ["expert", "stranger"], **SMALL)
    assert table["expert_share"] == pytest.approx(skill.standings.win_rate[0])
    assert table["matches_to_tell"] == skill.pairs.matches_to_tell[0]
    for name in FIGURES.split():
        low, high = table[f"{name}_ci"]
        assert low <= table[name] <= high
        assert low < high


def test_it_names_only_the_differences_that_are_beyond_luck(minimum):
    changed, same = minimum.sentences
    usual, table, _ = minimum.tables
    assert changed.startswith("When a knock needs at least 27 points, ")
    assert (
        f"fails less often ({table['failed_knocks']:.1%} instead of {usual['failed_knocks']:.1%})" in changed
    )
    assert table["leader_share"] != usual["leader_share"]
    assert "leader" not in changed
    assert same == "Under scat, nothing clearly changes."
    assert " ".join(repr(minimum).split()).startswith(changed)


def test_the_chart_has_a_bar_for_each_table_and_figure(minimum):
    bars = comparison_chart(minimum.to_frame()).data
    assert [bar.x[0] for bar in bars] == [table[name] for name in FIGURES.split() for table in minimum.tables]


def test_a_smaller_share_at_a_larger_table_is_no_difference(knocklab):
    flags = ["--vary", "players=2,3", "--set", "lives=1", "--matches", 1500, "--seed", 1, "--json"]
    found = json.loads(knocklab("compare", "scat", *flags).stdout)
    two, three = found["tables"]
    assert (two["label"], three["players"], three["rules"]) == (
        "2 players",
        3,
        {"preset": "scat", "lives": 1},
    )
    assert three["leader_share_ci"][1] < two["leader_share_ci"][0]
    assert found["sentence"].startswith("With 3 players, matches are longer")
    assert not {"leader_share", "expert_share"} & set(three["differences"])


def test_the_length_of_a_golf_match_is_exact_unless_it_ends_at_a_target():
    found = lab.compare("golf4", vary={"rounds": [1, 2]}, against="threshold", matches=200, seed=1)
    assert [table["rounds_per_match_ci"] for table in found.tables] == [[1, 1], [2, 2]]
    assert "matches are longer (2.0 rounds instead of 1.0)" in found.sentence
    rules = {"preset": "golf4", "target": 40, "next_leader": "finisher"}
    (table,) = lab.compare(rules, against="threshold", matches=200, seed=1).tables
    played = lab.tournament(rules, ["threshold"] * 2, matches=200, seed=1)
    assert table["rounds_per_match"] == pytest.approx(played.rounds / played.matches)
    low, high = table["rounds_per_match_ci"]
    assert high - 4 < low < table["rounds_per_match"] < high


def test_a_table_at_which_nobody_knocks_has_no_share_of_failures():
    found = lab.compare("scat", vary={"lives": [1, 2]}, against="threshold:31", matches=100, seed=1)
    assert [table["failed_knocks"] for table in found.tables] == [None, None]
    assert "none seen" in repr(found)


def test_different_rivals_take_every_seat_equally_often():
    rules, rivals = {"preset": "scat", "lives": 1}, ["random", "threshold"]
    (table,) = lab.compare(rules, 3, against=rivals, matches=6000, seed=1).tables
    assert table["leader_share"] == pytest.approx(1 / 3, abs=0.04)


def test_the_knock_tables_come_on_request(knocklab):
    printed = knocklab("compare", "scat", "--players", 2, "--players", 4, "--matches", 100, "--cards").stdout
    for players in (2, 4):
        card = lab.rule_card("scat", players)
        assert f"{players} players: {card.heading}" in printed
        assert all(" ".join([turns, *bars]) in " ".join(printed.split()) for turns, bars in card.bars.items())


def test_house_rules_are_put_after_the_usual_ones(knocklab):
    found = json.loads(
        knocklab("compare", "scat", "--set", "lives=1", "--usual", "--matches", 100, "--json").stdout
    )
    assert [table["rules"] for table in found["tables"]] == ["scat", {"preset": "scat", "lives": 1}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("scat --vary lives", "--vary needs option=a,b"),
        ("scat --vary lives=1,,2", "--vary needs option=a,b"),
        ("scat --vary lifes=1,2", "Did you mean 'lives'"),
        ("scat --vary lives=1,20", "lives must be"),
        ("scat --vary lives=1,2 --set lives=3", "given twice"),
        ("scat --vary players=2,3 --players 4", "both given and varied"),
        ("scat golf4 --vary lives=1,2", "golf4 has no option 'lives'"),
        ("scat golf4 --players 7", "golf4 is for 2 to 6 players"),
        ("scat --vary lives=1,2,3,4,5,6,7 --vary players=2,3,4,5,6,7", "42 tables"),
        ("scat --matches 1T", "at most 20,000,000"),
    ],
)
def test_bad_input_is_refused_before_any_play(knocklab, monkeypatch, arguments, message):
    monkeypatch.setattr("sim.play.schedule.Schedule.play", None)
    done = knocklab("compare", *arguments.split())
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr


def test_long_matches_are_fewer_by_default_and_each_table_plays_the_same_ones(monkeypatch):
    monkeypatch.setattr("lab.questions.batches.TURNS_IN_MATCHES", 200_000)
    (alone,) = lab.compare("scat", seed=1).tables
    usual, longer = lab.compare("scat", vary={"lives": [3, 9]}, seed=1).tables
    assert usual["matches"] == longer["matches"] < alone["matches"] / 2
