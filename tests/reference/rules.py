"""The presets."""


def without(options, *names):
    return {name: value for name, value in options.items() if name not in names}


SCAT = {
    "game": "scat",
    "jokers": 0,
    "lives": 3,
    "county": True,
    "three_of_a_kind": 0,
    "failed_knock_lives": 2,
    "tied_knocker": "safe",
    "min_knock": 0,
    "first_turn_knock": True,
    "empty_stock": "showdown",
    "knocker_needs": "not_lowest",
    "discard_taken": False,
    "tied_lowest": "lose",
}
POINTS = {"A": 1, "K": 0, "JK": -2, "J": 10, "Q": 10} | {str(number): number for number in range(2, 11)}
GOLF = {"rounds": 9, "jokers": 2, "negative_pairs": "zero", "failed_knock_points": 0, "toss_taken": False}
GOLF |= {"decks": 1, "failed_knock": "add", "failed_knock_tie": "safe", "target": 0, "next_leader": "left"}
GOLF4 = GOLF | {
    "game": "golf4",
    "points": POINTS,
    "pairs": "rows_and_columns",
    "four_alike": -6,
    "pair_once": False,
}
GOLF6 = GOLF | {
    "game": "golf6",
    "points": POINTS | {"J": 20, "Q": 20},
    "pairs": "columns",
    "opening_flips": 2,
    "flip_after_toss": False,
    "last_turn": False,
    "four_alike": "off",
    "flip_optional": False,
    "flip_as_turn": False,
}
CLASSIC = GOLF6 | {"jokers": 0, "points": POINTS | {"2": -2}}
FLIP = CLASSIC | {"opening_flips": 0, "toss_taken": True, "flip_after_toss": True, "last_turn": True}
GOLF9 = without(CLASSIC, "four_alike") | {
    "game": "golf9",
    "decks": 2,
    "opening_flips": 3,
    "last_turn": True,
    "sets_leave": False,
}
NUMBERED = without(GOLF6, "four_alike", "decks", "jokers", "points") | {
    "flip_after_toss": True,
    "last_turn": True,
}
GOLF8 = NUMBERED | {
    "game": "golf8",
    "numbers": {-5: 4} | dict.fromkeys(range(13), 8),
    "flip_optional": "last",
    "negative_pairs": "kept",
    "column_bonus": True,
}
GOLF12 = NUMBERED | {
    "game": "golf12",
    "numbers": {-2: 5, -1: 10, 0: 15} | dict.fromkeys(range(1, 13), 10),
    "sets_leave": True,
    "failed_knock": "double",
    "failed_knock_tie": "fails",
    "target": 100,
    "next_leader": "finisher",
}
PRESETS = {"scat": SCAT, "golf4": GOLF4, "golf6": GOLF6, "golf6-classic": CLASSIC, "golf6-flip": FLIP}
PRESETS |= {"golf8": GOLF8, "golf9": GOLF9, "golf12": GOLF12}


def read_rules(rules):
    if isinstance(rules, str):
        return dict(PRESETS[rules])
    options = dict(PRESETS[rules["preset"]])
    for name, value in rules.items():
        if name != "preset":
            assert name in options, f"{rules['preset']} has no option {name}"
            options[name] = options[name] | value if name == "points" else value
    return options
