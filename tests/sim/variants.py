"""Rule sets that between them use every preset and change every option."""

from tests.reference.rules import PRESETS

_CHANGES = {
    "scat": [
        {"lives": 1},
        {"lives": 2, "county": False},
        {"three_of_a_kind": 30},
        {"three_of_a_kind": 30.5},
        {"failed_knock_lives": 1},
        {"tied_knocker": "loses"},
        {"min_knock": 21},
        {"first_turn_knock": False},
        {"empty_stock": "reshuffle", "min_knock": 30},
        {"min_knock": 30},
        {"knocker_needs": "highest"},
        {"discard_taken": True, "tied_knocker": "loses", "knocker_needs": "highest"},
        {"tied_lowest": "safe"},
        {"tied_lowest": "safe", "tied_knocker": "loses", "knocker_needs": "highest", "min_knock": 26},
    ],
    "golf4": [
        {"rounds": 2, "jokers": 0},
        {"jokers": 4, "negative_pairs": "kept"},
        {"points": {"K": 13, "7": -10, "Q": 25, "JK": 3}},
        {"pairs": "columns", "four_alike": -20},
        {"pairs": "none"},
        {"four_alike": "off"},
        {"failed_knock_points": 25},
        {"toss_taken": True},
        {"decks": 2, "jokers": 4, "four_alike": -30},
        {"pairs": "anywhere", "failed_knock": "double", "failed_knock_points": 5},
        {"pair_once": True, "failed_knock": "worst", "negative_pairs": "kept"},
        {"pairs": "anywhere", "pair_once": True, "decks": 2, "four_alike": "off"},
        {"failed_knock_tie": "fails", "failed_knock_points": 4, "target": 30, "next_leader": "finisher"},
    ],
    "golf6": [
        {"rounds": 3, "jokers": 3},
        {"points": {"5": -5, "A": -10}, "negative_pairs": "kept"},
        {
            "points": dict.fromkeys(["8", "9", "10", "J", "Q", "K"], 25),
            "pairs": "none",
            "failed_knock_points": 25,
        },
        {"failed_knock_points": 5, "last_turn": True},
        {"toss_taken": True, "opening_flips": 0},
        {"opening_flips": 1},
        {"opening_flips": 3, "flip_after_toss": True},
        {"decks": 2, "four_alike": -20, "failed_knock": "double"},
        {"flip_as_turn": True, "failed_knock": "worst", "last_turn": True},
        {"flip_after_toss": True, "flip_optional": True},
    ],
    "golf6-flip": [
        {"failed_knock_points": 10, "jokers": 1},
        {"flip_optional": True, "flip_as_turn": True, "decks": 2},
        {"flip_optional": "last", "failed_knock_tie": "fails", "failed_knock_points": 3},
        {"target": 50, "next_leader": "finisher"},
    ],
    "golf8": [
        {
            "column_bonus": False,
            "negative_pairs": "zero",
            "flip_optional": True,
            "rounds": 2,
            "toss_taken": True,
        },
        {
            "pairs": "none",
            "flip_after_toss": False,
            "flip_as_turn": True,
            "last_turn": False,
            "opening_flips": 0,
        },
        {"failed_knock": "worst", "failed_knock_points": 5, "failed_knock_tie": "fails"}
        | {"target": 10, "next_leader": "finisher"},
    ],
    "golf9": [
        {"pairs": "rows_and_columns", "negative_pairs": "kept", "jokers": 4, "points": {"K": -10, "Q": 25}},
        {
            "sets_leave": True,
            "decks": 1,
            "jokers": 2,
            "negative_pairs": "kept",
            "rounds": 1,
            "last_turn": False,
        },
        {"flip_after_toss": True, "flip_optional": "last", "flip_as_turn": True, "toss_taken": True}
        | {
            "opening_flips": 1,
            "failed_knock": "double",
            "failed_knock_points": 1,
            "failed_knock_tie": "fails",
        }
        | {"target": 500, "next_leader": "finisher"},
    ],
    "golf12": [
        {"opening_flips": 3, "negative_pairs": "kept", "flip_optional": "last", "toss_taken": True},
        {"sets_leave": False, "negative_pairs": "kept", "failed_knock": "add", "failed_knock_tie": "safe"}
        | {"target": 0, "rounds": 3, "next_leader": "left", "failed_knock_points": 10},
        {"pairs": "none", "flip_after_toss": False, "flip_as_turn": True, "last_turn": False},
    ],
}
VARIANTS = [
    *PRESETS,
    *({"preset": preset, **each} for preset, changes in _CHANGES.items() for each in changes),
]


def label(variant):
    if isinstance(variant, str):
        return variant
    return "-".join(name if isinstance(value, dict) else f"{name}={value}" for name, value in variant.items())
