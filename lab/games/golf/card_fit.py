"""The form of the lab's Golf cards, and what a fit may change in it."""

from collections.abc import Sequence
from itertools import pairwise

from lab.rule_cards.game_cards import CardRecipe, Choice, Conditions, Settings
from sim.core.errors import InputError
from sim.games.card_language import LARGEST
from sim.games.golf.layouts import MIDDLE_LAYOUT
from sim.games.golf.rules import GolfRules
from sim.games.golf.strategies.card_facts import HIGHEST_CARD, LOWEST_CARD
from sim.games.golf.strategies.simple import threshold
from sim.games.registry import game_of
from sim.strategies.cards.card import Card, Span, language_of

NO_CARD_IS = HIGHEST_CARD + 1  # as the points from which a rule holds
NONE_UP_TO = LOWEST_CARD - 1  # as the points up to which one holds
ANY_LEAD = -LARGEST
MATCH_LEADS = range(-12, 25, 3)
LEAD_COLUMNS = (
    (),
    (5,),
    (10,),
    (1, 10),
    (5, 10),
    (5, 15),
    (10, 20),
    (1, 5, 10),
    (5, 10, 15),
)  # where they begin
THRESHOLD_SHARES = (0, 0.15, 0.3, 0.5, 0.75, 1)  # of an average deal
FORMAT_2_NAMES = "step pair_from swap_with swap_for cover_with tidy guard hurry low_card"


def points_in_deck(rules: GolfRules) -> list[int]:
    return sorted(
        {points for points, copies in zip(rules.points, rules.deck.rank_copies, strict=True) if copies}
    )


def _up_to(name: str, points: int) -> list[Conditions]:
    """The one case for cards worth so much or less, if there can be any."""
    return [{name: f"{points} or less"}] * (points >= LOWEST_CARD)


def _from(name: str, least: int) -> list[Conditions]:
    """The one case for so much or more, unless that is LARGEST, which stands for never."""
    return [{name: f"{least}+"}] * (least < LARGEST)


class Recipe(CardRecipe):
    """For four and six cards, and what the larger layouts share with them."""

    top_cost = 0.8
    choices: list[Choice]

    def __init__(self, rules: GolfRules, players: int) -> None:
        self.rules, self.face_up, self.pairs = rules, game_of(rules).face_up, rules.pairs != "none"
        points, mean, (limit,) = points_in_deck(rules), rules.mean_card, threshold.parameters
        # At a large six-card table a round has many turns, and few of them offer the choice.
        self.map_scale = max(0.45 * players * self.face_up, 1.4)
        self.spoils = self.pairs and points[0] < 0 and rules.negative_pairs == "zero"
        deal = max(mean, 2) * rules.hand_size
        self.thresholds = [limit.low, *(round(share * deal) for share in THRESHOLD_SHARES), limit.high]
        # From the rival who has shown least to the one who has shown most.
        clue, (one, two, three), first_two, last_two = (
            ("rival_hidden", ("3+", 2, "1 or less"), "2+", "2 or less")
            if self.face_up
            else ("rival_took", (0, 1, "2+"), "0-1", "1+")
        )
        self.columns: list[Conditions] = [{clue: span} for span in (one, two, three)]
        self.layouts = [
            [{}],
            [{clue: one}, {clue: last_two}],
            [{clue: first_two}, {clue: three}],
            self.columns,
        ]
        self.risky = rules.failed_knock_points > 0 or rules.failed_knock != "add"
        bar = deal * (3 if self.face_up and not rules.last_turn else 2) // 8 // (1 + self.risky)
        self.start_table = [{"count": f"{min(bar, LARGEST)} or less"}]
        self._begin(points, mean)
        self.start |= {"match_lost": ANY_LEAD, "match_won": LARGEST}
        if rules.target:
            self.start |= {"match_lost": 0, "match_won": 9}
            self.choices += [
                Choice("match_lost", (ANY_LEAD, *MATCH_LEADS), ANY_LEAD),
                Choice("match_won", (*MATCH_LEADS, LARGEST), LARGEST),
            ]

    def _begin(self, points: Sequence[int], mean: int) -> None:
        """Set the `start` and the `choices`."""
        rules = self.rules
        self.start = {
            **{"low_card": mean // 2, "take_gain": LARGEST, "hurry": int(self.face_up), "lead": ANY_LEAD},
            **{"pair_from": 5 if self.face_up else 1, "swap_with": mean // 2, "swap_for": NO_CARD_IS},
            **{"cover_with": mean + 2 * (not self.face_up), "tidy": 1, "guard": int(self.face_up), "flip": 0},
        }
        if rules.flip_after_toss:  # A toss turns up a card too, so only good cards are worth keeping.
            self.start |= {"swap_for": mean + 2, "cover_with": mean // 2, "tidy": 0}
        up_to = [NONE_UP_TO, *points]
        self.choices = [
            Choice("cover_with", up_to),
            Choice("low_card", up_to),
            Choice("swap_for", [*(one for one in points if one >= mean), NO_CARD_IS], NO_CARD_IS),
            Choice("swap_with", points),
            Choice("tidy", (0, 1), 0),
            Choice("take_gain", [*range(2, 2 * mean + 4, 2), LARGEST], LARGEST),
        ]
        if self.face_up:
            self.choices += [
                Choice("hurry", range(4), 0),
                Choice("lead", (ANY_LEAD, *range(-15, 7, 3)), ANY_LEAD),
            ]
            self.choices += [Choice("flip", (0, 1), 0)] * rules.flip_after_toss
            self.choices += [
                Choice("pair_from", range(1, NO_CARD_IS), 1),
                Choice("guard", (0, 1), 0),
            ] * self.pairs

    def lists(self, settings: Settings) -> dict[str, list[Conditions]]:
        """A pair of minus cards would lose their points, so the cases for pairing and covering make none."""
        pairing, covering = ({"card": "0+"}, {"pairs": False}) if self.spoils else ({}, {})
        return self._lists(settings, pairing, covering)

    def _lists(
        self, settings: Settings, pairing: Conditions, covering: Conditions
    ) -> dict[str, list[Conditions]]:
        take = _up_to("top", settings["low_card"]) + _from("gain", settings["take_gain"])
        place = self._place(settings, pairing, covering)
        matching = [{name: True} for name in ("pairs", "joins") if any(case.get(name) for case in place)]
        won = {"ends_match": True} | ({"lead": "1+"} if self.risky else {})
        lost = {"ends_match": True, "match_lead": f"{settings['match_lost']} or less"}
        hurry: list[Conditions] = [{"knocked": True}] * (self.rules.last_turn or not self.face_up)
        if self.face_up and settings["hurry"]:
            hurry = [{"rival_hidden": f"{settings['hurry']} or less"}]
        lists: dict[str, list[Conditions]] = {
            "knock": [{**won, **case} for case in _from("match_lead", settings["match_won"])],
            "wait": [
                *[{"lead": f"{settings['lead']} or less"}] * (settings["lead"] > ANY_LEAD),
                *[lost] * (settings["match_lost"] > ANY_LEAD),
            ],
            "take": [*matching, *({**case, "kept": True} for case in take)],
            "hurry": hurry,
            "avoid": [],
            "place": place,
        }
        if self.face_up:
            lists["flip"] = [{"prefer": "high column"}] if settings["flip"] else []
        return lists

    def _place(self, settings: Settings, pairing: Conditions, covering: Conditions) -> list[Conditions]:
        guards = bool(self.face_up and self.pairs and settings["guard"])
        pair: Conditions = {"gain": "1+", "prefer": "gain" if self.face_up else "unseen"}
        if self.face_up and settings["pair_from"] > 1:
            pair = {"paired": False, "column": f"{settings['pair_from']}+"}
        swap = {"unseen": False, "lower": True, "prefer": "highest"}
        swap |= ({"paired": False} if self.pairs else {}) | ({"old_wanted": False} if guards else {})
        high_cards = [{"old": f"{settings['swap_for']}+"}] * (settings["swap_for"] < NO_CARD_IS)
        cover = {"unseen": True, "prefer": "low column" if self.face_up else "gain", **covering}
        return [
            *[{"pairs": True, **pair, **pairing}] * self.pairs,
            *({**swap, **old, **new} for old in high_cards for new in _up_to("card", settings["swap_with"])),
            *(
                {**cover, **new}
                for new in [*_up_to("card", settings["cover_with"]), *[{"wanted": True}] * guards]
            ),
            *[swap] * settings["tidy"],
        ]

    def from_numbers(self, numbers: Sequence[int]) -> Card:
        rows = ("1-5", "6-7", "8-9", "10+") if self.face_up else (1, 2, 3, "4+")
        settings = self.start | dict(zip(FORMAT_2_NAMES.split(), numbers[len(rows) :], strict=True))
        columns = self.columns[::-1] if self.face_up else self.columns
        knock = [
            {"turn": turns, "count": f"{max(bar + settings['step'] * place, -LARGEST)} or less", **column}
            for place, column in enumerate(columns)
            for turns, bar in zip(rows, numbers, strict=False)
        ]
        plain = {"flip": int(self.rules.flip_after_toss), "match_lost": ANY_LEAD}
        lists = self._lists(settings | plain, {}, {})
        avoid = [{"pairs": True, "card": "-1 or less"}] * self.spoils
        return Card(self.rules.game).with_lists(lists | {"knock": knock, "avoid": avoid})


class LargerRecipe(Recipe):
    """With more cards a round is long enough to wait for large gains, and to collect columns of three."""

    def _begin(self, points: Sequence[int], mean: int) -> None:
        rules, by_lead = self.rules, language_of(self.rules.game).column_names == ("lead",)
        self.threes, self.rows_match = rules.layout.rows > 2, rules.pairs == "rows_and_columns"
        sets, gains = self.pairs and self.threes, range(1, points[-1] - points[0] + 1)
        if by_lead:
            self.layouts = [
                [{"lead": Span(low, above - 1)} for low, above in pairwise((-LARGEST, *lows, LARGEST + 1))]
                for lows in LEAD_COLUMNS
            ]
        self.start_table = [{"count": f"{min(max(mean, 2) * rules.hand_size // 3, LARGEST)} or less"}]
        if by_lead and self.risky:
            self.start_table = [{"lead": "10+"}]
        # A toss that turns up a card gets on with the round too, so then only good cards are worth keeping.
        self.start = {
            **{"cover_with": mean // 2 if rules.flip_after_toss else mean - 1, "swap_gain": max(mean + 1, 1)},
            **{"low_card": mean // 2, "take_gain": LARGEST, "hurry": 0, "flip": 0, "guard": 1},
            **{"pair_gain": 4 if self.pairs and (self.rows_match or not self.threes) else LARGEST},
            **{"join_gain": (0 if rules.flip_after_toss else -4) if sets else LARGEST, "join_from": 1},
            **{"collect": NONE_UP_TO, "lead": ANY_LEAD if by_lead else 6 * self.risky},
        }
        up_to = [NONE_UP_TO, *points]
        self.choices = [
            *[Choice("lead", (ANY_LEAD, *range(-15, 22, 3)), ANY_LEAD)] * (not by_lead),
            Choice("cover_with", up_to),
            Choice("swap_gain", (*gains, LARGEST), LARGEST),
            Choice("low_card", up_to),
            *[Choice("join_gain", (*range(-10, 6), LARGEST), LARGEST)] * sets,
            *[Choice("join_from", sorted({1, *points}))] * sets,
            *[Choice("pair_gain", (*gains, LARGEST), LARGEST)] * (self.start["pair_gain"] < LARGEST),
            *[Choice("collect", up_to, NONE_UP_TO)] * (self.pairs and rules.column_bonus),
            *[Choice("guard", (0, 1), 0)] * self.pairs,
            *[Choice("hurry", range(4), 0)] * (not rules.last_turn),
            *[Choice("flip", (0, 1), 0)] * rules.flip_after_toss,
        ]

    def _place(self, settings: Settings, pairing: Conditions, covering: Conditions) -> list[Conditions]:
        """The count shows what matching minus cards would lose, so only covering must avoid it."""
        guards = bool(self.pairs and settings["guard"])
        spare = {"lone": True} if self.threes else {"paired": False}
        join = {"joins": True, "lone": True, "card": f"{settings['join_from']}+"}
        swap = {"unseen": False, "prefer": "highest"}
        swap |= (spare if self.pairs else {}) | ({"old_wanted": False} if guards else {})
        cover = {"unseen": True, "prefer": "low column", **({} if self.threes else covering)}
        covers = [*_up_to("card", settings["cover_with"]), *[{"wanted": True}] * guards]
        covers += [{"have_pair": True, **new} for new in _up_to("card", settings["collect"])]
        return [
            *({"pairs": True, **gain} for gain in _from("gain", settings["pair_gain"])),
            *({**join, **gain} for gain in _from("gain", settings["join_gain"])),
            *({**swap, **gain} for gain in _from("gain", settings["swap_gain"])),
            *({**cover, **new} for new in covers),
        ]

    def from_numbers(self, numbers: Sequence[int]) -> Card:
        raise InputError(f"A card for {self.rules.game} never was a list of numbers. Name its file.")


def recipe(rules: GolfRules, players: int) -> Recipe:
    return (LargerRecipe if rules.hand_size > MIDDLE_LAYOUT else Recipe)(rules, players)
