"""How long the user waits and how fast the engine plays, as ratios to another checkout, measured by turns.

git worktree add ../released b206f72
uv run python tests/benchmarks/beside_release.py ../released [waiting] [compiling] [playing]
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parents[2]
README = "tournament scat random threshold:21 threshold:25 rising"
WAITING = [
    "score scat 'AH KH 9C'",
    f"replay {shlex.quote(str(HERE / 'tests/fixtures/records-format-1.jsonl'))}",
    "rules",
    "card scat",
    f"{README} --rounds 10k --seed 1",
    "advise scat --hand 'AH KH 9C' --top 4S --turn 3 --against threshold:25",
]
EVERY_KERNEL = """
import lab
names = ["random", "threshold", "rising", "lookahead", "card", "expert"]
lab.tournament("scat", names, rounds=2, seed=1)
lab.tournament("scat", names, matches=2, seed=1)
lab.advise("scat", "AH KH 9C", "4S", turn=3, samples=100)
"""
PLAYING = """
import json, sys, lab
for line in sys.stdin:
    preset, strategy, size = json.loads(line)
    print(lab.tournament(preset, [strategy] * 2, seed=1, threads=1, **size).seconds, flush=True)
"""
ROUNDS = {"threshold": 5_000_000, "lookahead": 500_000, "expert": 40_000}


def setting(checkout, cache=None):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    return {
        "cwd": checkout,
        "env": variables | {"PYTHONPATH": str(checkout)} | ({"KNOCKLAB_CACHE": cache} if cache else {}),
    }


def seconds(checkout, words, cache=None):
    started = time.perf_counter()
    subprocess.run([sys.executable, *words], check=True, capture_output=True, **setting(checkout, cache))
    return time.perf_counter() - started


def show(work, pairs):
    ratios = sorted(ours / theirs for theirs, ours in pairs)
    theirs, ours = map(statistics.median, zip(*pairs, strict=True))
    span = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
    print(f"| {work} | {theirs:.2f} | {ours:.2f} | {statistics.median(ratios):.2f} ({span}) |", flush=True)


def waiting(checkouts):
    for command in WAITING:
        words = ["-m", "lab.cli", *shlex.split(command)]
        show(command, [[seconds(one, words) for one in checkouts] for _ in range(8)][1:])


def compiling(checkouts):
    def afresh(checkout, words):
        with tempfile.TemporaryDirectory() as cache:
            return seconds(checkout, words, cache)

    show(README, [[afresh(one, ["-m", "lab.cli", *README.split(), "--rounds", "10M"]) for one in checkouts]])
    show("every kernel of Scat", [[afresh(one, ["-c", EVERY_KERNEL]) for one in checkouts]])


def playing(checkouts):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    players = [
        subprocess.Popen([sys.executable, "-c", PLAYING], **pipes, **setting(one)) for one in checkouts
    ]

    def ask(player, work):
        print(json.dumps(work), file=player.stdin, flush=True)
        return float(player.stdout.readline())

    for preset in ("scat", "golf4", "golf6"):
        for name, rounds in ROUNDS.items():
            work = preset, name, {"rounds": rounds}
            show(f"{preset} {name}", [[ask(one, work) for one in players] for _ in range(12)][1:])
    for player in players:
        player.communicate()


if __name__ == "__main__":
    print("| Work | Theirs, seconds | Ours | Ratio: median (range) |\n|---|---|---|---|")
    for part in (waiting, compiling, playing):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part([Path(sys.argv[1]).resolve(), HERE])
