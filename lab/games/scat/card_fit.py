"""The form of the lab's Scat cards, and what a fit may change in it."""

from collections.abc import Sequence
from itertools import product

from lab.rule_cards.game_cards import CardRecipe, Choice, Conditions, Settings
from sim.games.scat.rules import ScatRules
from sim.games.scat.scoring import BEST_SCORE
from sim.strategies.cards.card import Card

NO_CARD_IS = 12  # as the points from which a rule holds
NEVER = BEST_SCORE  # as the score from which one holds, since 31 ends the round by itself
IN_A_CROWD, ALWAYS = 1, 2  # when `all_three` holds
DUEL: Conditions = {"players": 2}
CROWD: Conditions = {"players": "3+"}
FORMAT_2_ROWS = 5


class Recipe(CardRecipe):
    """A match ends in a duel, so the card for a larger table has rules for that too."""

    top_cost, map_scale = 0.08, 2.5

    def __init__(self, rules: ScatRules, players: int) -> None:
        self.rules, self.crowd = rules, players > 2
        self.duel = DUEL if self.crowd else {}
        self.last, self.spare = rules.standing_range[0], f"{rules.standing_range[0] + 1}+"
        self.has_lives = rules.lives > self.last
        self.raises = Card(rules.game).filled(rules).cases("take")[0]["gain"]  # by the least that it can
        self.thresholds = sorted({max(limit, rules.min_knock) for limit in (12, *range(17, NEVER + 1, 2))})
        self.start_table = [
            {"turn": turns, "score": f"{max(score - 3 * self.crowd, rules.min_knock)}+"}
            for turns, score in (("1-2", 23), ("3-4", 26), ("5+", 29))
        ]
        self.start = {
            **{"wary": 9, "wary_suit": 1, "all_three": IN_A_CROWD * self.crowd},
            **{"duel_take": 24, "crowd_take": 20, "high_card": 7, "high_take": 15},
            **{"guard": 10, "guard_below": 27, "stay_on": NEVER},
        }
        self.layouts = self._layouts()
        points = range(5, NO_CARD_IS + 1)
        self.choices = [
            *[Choice("stay_on", range(24, NEVER + 1), NEVER)]
            * (self.has_lives and rules.failed_knock_lives > 1),
            Choice("duel_take", range(12, NEVER + 1)),
            *[Choice("crowd_take", range(12, NEVER + 1))] * self.crowd,
            Choice("high_card", range(2, NO_CARD_IS + 1), NO_CARD_IS),
            Choice("high_take", (0, *range(12, 24)), 0),
            Choice("all_three", (0, IN_A_CROWD, ALWAYS) if self.crowd else (0, ALWAYS), 0),
            Choice("wary", points, NO_CARD_IS),
            Choice("wary_suit", (0, 1), 0),
            Choice("guard", points, NO_CARD_IS),
            Choice("guard_below", range(18, 28)),  # A hand of 27 or more is never broken up.
        ]

    def _layouts(self) -> list[list[Conditions]]:
        by_rival: list[Conditions] = [{"rival_lives": self.spare}, {"rival_lives": self.last}]
        by_own: list[Conditions] = [{"lives": self.spare}, {"lives": self.last}]
        duels: list[list[Conditions]] = [[{}]]
        if self.has_lives:
            both: list[Conditions] = [{**one, **other} for one, other in product(by_rival, by_own)]
            duels += [by_rival, by_own, [*both[:2], by_rival[1]], [by_rival[0], *both[2:]]]
        if not self.crowd:
            return duels
        with_duel = [[{**DUEL, **column} for column in duel] for duel in duels if len(duel) < 3]
        crowds: list[list[Conditions]] = [[CROWD], [{"players": "4+"}, {"players": 3}]]
        return [[*crowd, *duel] for crowd, duel in product(crowds, with_duel)]

    def lists(self, settings: Settings) -> dict[str, list[Conditions]]:
        wait: list[Conditions] = [{"gain": self.raises}]
        wait += [{"top": f"{settings['wary']}+"}] * (settings["wary"] < NO_CARD_IS)
        wait += [{"rival_suit": True}] * settings["wary_suit"]
        if settings["all_three"]:
            wait.append({"suited": "1-2", **(CROWD if settings["all_three"] == IN_A_CROWD else {})})
        keep: list[Conditions] = []
        if settings["guard"] < NO_CARD_IS:
            guarded = {"card": f"{settings['guard']}+", "rival_suit": True, "knocked": False}
            keep.append({**self.duel, **guarded, "best": f"{settings['guard_below'] - 1} or less"})
        leave: list[Conditions] = []
        if settings["stay_on"] < NEVER:
            staying = {**self.duel, "score": f"{settings['stay_on']}+", "rival_lives": self.spare}
            leave.append({**staying, "new_score": BEST_SCORE})
            keep.append({**staying, "leaves": BEST_SCORE})
        return {"wait": wait, "take": self._take(settings), "leave": leave, "keep": keep}

    def _take(self, settings: Settings) -> list[Conditions]:
        duel = settings["duel_take"]
        crowd = settings["crowd_take"] if self.crowd else duel
        cases: list[Conditions] = [{"new_score": f"{max(duel, crowd)}+"}]
        if duel != crowd:
            cases.append({"new_score": f"{min(duel, crowd)}+", **(DUEL if duel < crowd else CROWD)})
        if settings["high_card"] < NO_CARD_IS and settings["high_take"] < max(duel, crowd):
            cases.append({"top": f"{settings['high_card']}+", "new_score": f"{settings['high_take']}+"})
        return [{"gain": self.raises, **case} for case in cases]

    def from_numbers(self, numbers: Sequence[int]) -> Card:
        def bars(column: str) -> list[str]:
            return [*(f"{column}{row}" for row in range(FORMAT_2_ROWS)), f"{column}_top", f"{column}_take"]

        names = ["guard", *bars("duel"), *bars("crowd")]
        names += ["high_card", "high_take", "all_three", "wary", "wary_suit", "last_life"]
        settings = dict(zip(names, numbers, strict=True))
        shifts: list[tuple[Conditions, int]] = [
            ({"lives": self.spare}, 0),
            ({"lives": self.last}, settings["last_life"]),
        ]
        knock: list[Conditions] = []
        for column, players in [("duel", self.duel), *[("crowd", CROWD)] * self.crowd]:
            for row, (lives, shift) in product(range(FORMAT_2_ROWS), shifts):
                last_row, bar = row == FORMAT_2_ROWS - 1, settings[f"{column}{row}"]
                top = NEVER - 1 if last_row else settings[f"{column}_top"]
                if max(bar, bar + shift) <= top:
                    scores = f"{bar + shift}+" if top >= NEVER - 1 else f"{bar + shift} to {top}"
                    knock.append({"turn": f"{row + 1}{'+' * last_row}", "score": scores, **players, **lives})
        lists = self.lists(settings | {"guard_below": NEVER, "stay_on": NEVER})
        # These cards broke up any hand but 31 to keep a card from the rival.
        keep = [{**case, "best": "0+", "leaves": "30.5 or less"} for case in lists["keep"]]
        return Card(self.rules.game).with_lists(lists | {"knock": knock, "keep": keep})


recipe = Recipe
