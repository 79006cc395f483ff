import json
import os
import select
import signal
import subprocess
import sys

import pytest

FIELD = ["threshold:21", "threshold:25"]


def test_json_has_the_promised_keys(knocklab):
    printed = json.loads(
        knocklab("tournament", "scat", *FIELD, "--rounds", "1e4", "--seed", 1, "--json").stdout
    )
    assert printed["rounds"] == 10_000
    assert {"seconds", "turns_per_round", "turn_limit_rounds", "seed"} < set(printed)
    best, pair = printed["standings"][0], printed["pairs"][0]
    assert (best["strategy"], pair["a"], pair["b"]) == ("threshold:25", *FIELD)
    assert best["ci"][0] < best["mean"] < best["ci"][1]
    assert 0.4 < best["win_rate"] < 0.6
    assert pair["ci"][0] < pair["edge"] < pair["ci"][1] < 0


def test_a_person_gets_standings_and_the_seed(knocklab):
    printed = knocklab("tournament", "scat", *FIELD, "--matches", 500, "--set", "lives=2", "--seed", 9).stdout
    for words in (
        "Scat, 2 players (each player starts with 2 lives)",
        "500 matches",
        "seed 9",
        "Matches won",
        "±",
    ):
        assert words in printed


def test_a_precision_that_the_limit_cut_short_is_pointed_out(knocklab):
    done = knocklab("tournament", "scat", *FIELD, "--rounds", 100, "--precision", "1e-4")
    assert "Play stopped at the limit" in done.stderr


def test_a_duel_is_of_scat_unless_rules_are_named(knocklab):
    assert "threshold:25 is better than random" in knocklab("duel", "random", "threshold:25").stdout
    printed = json.loads(knocklab("duel", "golf4", "threshold", "random", "--json").stdout)
    assert (printed["rules"], printed["verdict"]) == ("golf4", "better")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tournament", "scat", "random"], "at least 2 strategies"),
        (["tournament", "scat", *FIELD, "--rounds", "0"], "at least 1"),
        (["tournament", "scat", *FIELD, "--scheduler", " "], "must be an address"),
        (["duel", "scat", "random"], "two strategies"),
        (["run", "nothing.toml"], "nothing.toml"),
        (["report", "nothing"], "no stored run"),
    ],
)
def test_bad_input_exits_with_one_message(knocklab, arguments, message):
    done = knocklab(*arguments)
    assert (done.exit_code, done.stdout) == (2, "")
    assert message in done.stderr.splitlines()[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_ctrl_c_prints_the_results_so_far_and_pandas_is_never_loaded():
    script = (
        "import atexit, signal, sys; from lab.cli import main\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "atexit.register(lambda: print('pandas' in sys.modules)); main()"
    )
    command = [sys.executable, "-c", script, "tournament", "scat", *FIELD, "--rounds", "1T", "--json"]
    screen, terminal = os.openpty()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as child:
        try:
            shown = b""
            while b"0%" not in shown and child.poll() is None:
                shown += os.read(screen, 4096) if select.select([screen], [], [], 1)[0] else b""
            child.send_signal(signal.SIGINT)
            printed, has_pandas = child.communicate(timeout=60)[0].splitlines()
        finally:
            child.kill()
            os.close(screen)
            os.close(terminal)
    assert (child.returncode, has_pandas) == (130, b"False")
    assert json.loads(printed)["partial"]
    assert json.loads(printed)["rounds"] > 0


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_small_tournament_imports_no_library_that_it_can_do_without(knocklab, flags):
    arguments = ["tournament", "scat", "random", "threshold:21", "threshold:25", "--rounds", "1000", *flags]
    knocklab(*arguments)  # compiles
    command = [sys.executable, "-X", "importtime", "-m", "lab.cli", *arguments, "--seed", "1"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in shown.stderr.splitlines()}
    assert ("rich" in imported) == (not flags)
    assert not imported & {"numba", "numpy.ma", "pandas", "scipy", "filelock"}
