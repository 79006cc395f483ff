"""rules, strategies, score, sample and replay, and what all commands share."""

import json
import os
import subprocess
import sys

import pytest

from lab.cli import COMMANDS, common
from sim.rules import PRESETS, rules_from_json

RECORD = {"rules": "scat", "cards": "KS 4H 9S QD 2C 8D 5D", "moves": ["knock", "take", "discard 4H"]}


def lines_of_json(ran):
    assert ran.exit_code == 0, ran.output
    return [json.loads(line) for line in ran.stdout.splitlines()]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(knocklab, name):
    assert knocklab(name, "--help").stdout.startswith(f"Usage: knocklab {name}")


@pytest.mark.parametrize("line", ["rules", "score scat AH,KH,2C", "replay -", "card golf6"])
def test_a_short_command_imports_only_what_it_needs(line):
    script = "import atexit, sys, lab.cli; atexit.register(lambda: print(*sys.modules)); lab.cli.main()"
    command = [sys.executable, "-c", script, *line.split()]
    ran = subprocess.run(command, input=json.dumps(RECORD), capture_output=True, text=True, check=True)
    imported = set(ran.stdout.splitlines()[-1].split())
    assert [name for name in COMMANDS if f"lab.cli.{name}" in imported] == line.split()[:1]
    assert not imported & {"numba", "llvmlite", "pandas", "scipy", "plotly", "streamlit"}


def test_a_mistyped_command_is_refused(knocklab):
    ran = knocklab("scor")
    assert (ran.exit_code, "No such command 'scor'" in ran.stderr) == (2, True)


def test_rules_lists_options_that_can_be_read_back(knocklab):
    [listed] = lines_of_json(knocklab("rules", "--json"))
    assert [rules_from_json({"preset": each["preset"], **each["options"]}) for each in listed] == [
        *PRESETS.values()
    ]


def test_set_changes_a_rule_file(knocklab, tmp_path):
    (tmp_path / "house.toml").write_text('preset = "scat"\nlives = 5\nmin_knock = 20')
    [shown] = lines_of_json(knocklab("rules", tmp_path / "house.toml", "--set", "Lives = 2", "--json"))
    assert (shown["options"]["lives"], shown["options"]["min_knock"]) == (2, 20)


def test_strategies_gives_each_parameters_range(knocklab):
    [listed] = lines_of_json(knocklab("strategies", "golf4", "--json"))
    [parameter] = next(each["parameters"] for each in listed if each["name"] == "threshold")
    assert (parameter["low"], parameter["high"]) == (-60, 150)
    assert "(0 to 31)" in knocklab("strategies").stdout


def test_score(knocklab):
    assert knocklab("score", "scat", "ah,kh,9♣", "--json").stdout == '{"score": 21}\n'
    assert (
        knocklab("score", "scat", "7c", "7d", "7h", "--set", "three_of_a_kind=30.5").stdout
        == "7C 7D 7H scores 30.5.\n"
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_what_sample_writes_replay_reads(knocklab, preset):
    sampled = knocklab("sample", preset, "threshold:20", "random", "random", "--rounds", 3, "--seed", 1)
    results = [record["result"] for record in lines_of_json(sampled)]
    assert len(results) == 3
    assert lines_of_json(knocklab("replay", "-", "--json", input=sampled.stdout)) == results
    assert knocklab("replay", "-", input=sampled.stdout).stdout.count("Ended by") == 3


def test_sample_reports_a_fresh_seed_that_repeats_it(knocklab):
    fresh = knocklab("sample", "scat", "random", "random")
    seed = fresh.stderr.split()[1]
    assert knocklab("sample", "scat", "random", "random", "--seed", seed).stdout == fresh.stdout


def test_names_in_a_record_stay_text(knocklab):
    record = RECORD | {"context": {"names": ["[/bold] :smile:", "\x1b[2J"]}}
    shown = knocklab("replay", "-", input=json.dumps(record)).stdout
    assert "[/bold] :smile:" in shown
    assert "?[2J" in shown


def test_replay_gives_the_file_line_and_move_of_an_illegal_move(knocklab, tmp_path):
    path = tmp_path / "rounds.jsonl"
    path.write_text(json.dumps(RECORD) + "\n\n" + json.dumps(RECORD | {"moves": ["knock", "knock"]}))
    ran = knocklab("replay", path, "--json")
    assert ran.exit_code == 2
    assert "rounds.jsonl: line 3: move 2: 'knock' is not legal" in ran.stderr
    assert "stock, take" in ran.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rules skat", "Did you mean 'scat'"),
        ("rules scat --set lives", "option=value"),
        ("rules scat --set lives=1 --set lives=2", "twice"),
        ("rules --set lives=1", "needs rules"),
        ("score scat AH,ah,2c", "AH is repeated"),
        ("sample scat random rnadom", "Did you mean 'random'"),
        ("sample scat random", "a strategy for each seat"),
        ("sample scat random random --players 3", "3 players need 3"),
        ("sample golf4" + " random" * 7, "2 to 6 players"),
        ("sample scat random random --rounds 0", "at least 1"),
        ("replay missing.json", "missing.json: Cannot read"),
        ("replay -", "standard input: There is no record"),
    ],
)
def test_bad_input_is_one_line_and_status_two(knocklab, line, message):
    ran = knocklab(*line.split(), "--json")
    assert (ran.exit_code, ran.stdout, len(ran.stderr.splitlines())) == (2, "", 1)
    assert message in ran.stderr


def test_json_has_null_for_what_is_not_finite(capsys):
    common.print_json({"ci": (float("-inf"), float("nan")), "edge": 0.5})
    assert capsys.readouterr().out == '{"ci": [null, null], "edge": 0.5}\n'


@pytest.mark.parametrize(("encoding", "rest"), [("cp1252", "30½ ±1 Zoë"), ("ascii", r"30.5 +/-1 Zo\xeb")])
def test_a_sign_that_the_output_cannot_hold_is_spelled(encoding, rest):
    script = "import atexit, lab.cli; atexit.register(print, '−2 A♠ 10♥ 30½ ±1 Zoë'); lab.cli.main()"
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    ran = subprocess.run([sys.executable, "-c", script, "--version"], env=environment, capture_output=True)
    assert ran.stdout.decode(encoding).splitlines()[-1] == f"-2 AS 10H {rest}"


def test_a_reader_that_stops_early_causes_no_complaint():
    command = [sys.executable, "-m", "lab.cli", "rules", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a shell and /dev/full")
@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        ("rules >&-", 0, ""),
        ("--help >&- <&- 2>&-", 0, ""),
        ("rules skat 2>&-", 2, ""),
        ("rules skat 2>/dev/full", 2, ""),
        ("replay - <&-", 2, "There is no record"),
        ("rules >/dev/full", 1, "No space left"),
        ("--help >/dev/full", 1, "No space left"),
    ],
)
def test_a_closed_or_full_stream_gives_no_traceback(line, status, complaint):
    ran = subprocess.run(f"'{sys.executable}' -m lab.cli {line}", shell=True, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, len(ran.stderr.splitlines())) == (status, "", bool(complaint))
    assert complaint in ran.stderr


def test_a_flag_that_takes_one_value_refuses_a_second(knocklab):
    refused = knocklab("sample", "scat", "random", "random", "--seed", 1, "--seed=2")
    assert refused.exit_code == 2
    assert "--seed takes one value" in refused.stderr
    assert (
        knocklab("rules", "scat", "--set", "lives=2", "--set", "county=no", "--json", "--json").exit_code == 0
    )
