"""The rules a second time, slowly and plainly, to check the engine against. Nothing here imports `sim`.

Cards are their names, rules are a dict of options, and moves are the words of a record.
"""

from tests.reference.golf import GolfRound
from tests.reference.rules import read_rules
from tests.reference.scat import ScatRound


def deal(rules, players, cards):
    """A round before its first move. `rules` is a preset or a dict, as in a record."""
    options = read_rules(rules)
    return (ScatRound if options["game"] == "scat" else GolfRound)(options, players, cards)


def replay(record):
    played = deal(record["rules"], record["players"], record["cards"])
    for move in record["moves"]:
        played.play(move)
    return played
