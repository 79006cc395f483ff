"""How long the advisor takes, once compiled, for ordinary positions and for its hardest.

uv run python tests/benchmarks/advisor.py
"""

import statistics
import subprocess
import sys
import time

import lab

REPEATS = 5
SIX = {"hand": "KH 2C 3D ? 2D ?", "top": "4S", "turn": 9, "rivals": ["5H 6H ? 5D ? 9C"]}
TWELVE = {"hand": "0 2 ? 9 5 3 ? 1 -1 ? 4 ?", "top": "8", "turn": 15, "drawn": "4"}
TWELVE |= {"rivals": ["1 ? 7 ? ? 4 7 ? 2 0 ? 3"]}
POSITIONS = {
    "Scat, first turn": ("scat", {"hand": "AH KH 9C", "top": "4S"}),
    "Scat, first turn, poor hand, lives": ("scat", {"hand": "2H 3C 4D", "top": "5S", "lives": [1, 3]}),
    "Scat, turn 5": ("scat", {"hand": "AH KH 9C", "top": "4S", "turn": 5, "took": "KD -", "threw": "2C 4S"}),
    "Scat, turn 9, discards forgotten": ("scat", {"hand": "AH KH 9C", "top": "4S", "turn": 9}),
    "Scat, four players, lives": (
        "scat",
        {"hand": "AH KH 9C", "top": "4S", "turn": 6, "players": 4, "lives": [3, 2, 1, 3]},
    ),
    "Four cards": ("golf4", {"hand": "? 3C 2H KS", "top": "4S", "turn": 5}),
    "Six cards": ("golf6", SIX),
    "Six cards, totals": ("golf6", SIX | {"totals": [40, 35], "rounds_left": 4}),
    "Twelve cards, 13 moves": ("golf12", TWELVE),
    "Twelve cards, totals": ("golf12", TWELVE | {"totals": [40, 35]}),
}


def report(name, action):
    action()
    seconds = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    print(f"{name:<38}{statistics.median(seconds):5.2f} s ({min(seconds):.2f} to {max(seconds):.2f})")


def main():
    for name, (rules, position) in POSITIONS.items():
        report(name, lambda rules=rules, position=position: lab.advise(rules, **position))
    command = [sys.executable, "-m", "lab.cli", "advise", "scat", "--hand", "AH KH 9C", "--top", "4S"]
    report(
        "The command, for the first position",
        lambda: subprocess.run(command, check=True, capture_output=True),
    )


if __name__ == "__main__":
    main()
