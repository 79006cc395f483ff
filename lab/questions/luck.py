"""`lab.luck`: how long it takes for skill to show, and how much of a round the deal decides."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from lab.house_rules import table_in_words
from lab.questions.batches import USUAL_PLAYER, Figure, Progress, Table, Totals, each_batch
from lab.strategy_names import plain_name, rivals_in_words
from lab.tournaments.entry import Count
from lab.tournaments.intervals import Estimate
from lab.tournaments.setup import seed_or_fresh
from lab.tournaments.summary import Summary, figure
from lab.tournaments.telling import chances_ahead, matches_to_tell, telling_sentence
from sim.rules import RulesSpec
from sim.strategies.rivals import USUAL_RIVAL, Against
from sim.strategies.roster import StrategySpec

if TYPE_CHECKING:
    import pandas as pd

SHORTEST_SERIES, LONGEST_SERIES = 20, 1000  # of matches, in `chances`


@dataclass(frozen=True, eq=False, repr=False)
class Luck:
    """The result of `lab.luck`. Each estimate has a `value`, and the `low` and `high` of a 95% interval."""

    table: Table
    seed: int
    totals: Totals

    @cached_property
    def figures(self) -> dict[str, Figure]:
        def clearness(totals: Mapping[str, Any]) -> Any:
            """The lead over a rival in one match, in standard deviations. It decides `matches_to_tell`."""
            own, rival = self._shares(totals["won"] / totals["matches"])
            return abs(own - rival) / (own + rival - (own - rival) ** 2) ** 0.5

        return {
            "match_share": self.totals.ratio("won", "matches"),
            "clearness": self.totals.figure(clearness, (0, math.inf)),
            "deal_share": self.totals.figure(_correlation, (0, 1)),
        }

    @property
    def match_share(self) -> Estimate:
        """Of the matches, won by the player."""
        return self.figures["match_share"].estimate

    @cached_property
    def matches_to_tell(self) -> Estimate:
        """The ordinary matches after which the better of the player and a rival leads, 19 times in 20."""
        leads = [own - rival for own, rival in map(self._shares, self.match_share[:3])]
        return matches_to_tell(Estimate._make([*leads, math.nan]), sum(self._shares(self.match_share.value)))

    @property
    def deal_share(self) -> Estimate:
        """Of the variance in the player's edge in a round, explained by the cards that were dealt."""
        return self.figures["deal_share"].estimate

    def chances(self) -> pd.DataFrame:
        """After each number of `matches`, the chance of being `ahead` of one rival, `level` or `behind`."""
        import pandas as pd

        length = int(min(max(1.5 * self.matches_to_tell.value, SHORTEST_SERIES), LONGEST_SERIES))
        shares = self._shares(self.match_share.value)
        ahead, behind = (list(islice(chances_ahead(*each), length)) for each in (shares, shares[::-1]))
        frame = pd.DataFrame({"matches": range(1, length + 1), "ahead": ahead, "behind": behind})
        frame.insert(2, "level", (1 - frame["ahead"] - frame["behind"]).clip(lower=0))
        return frame

    @property
    def sentence(self) -> str:
        return f"{self.skill_sentence} {self.deal_sentence}"

    @property
    def skill_sentence(self) -> str:
        rules, players = self.table.rules, self.table.players
        own = f"“{plain_name(rules, self.table.own.label)}”"
        rivals = rivals_in_words(rules, [rival.label for rival in self.table.rivals.seats])
        better = own if self.match_share.value > 1 / players else "the rival"
        return (
            f"{own} wins {figure(self.match_share, scale=100, unit='%')} of matches against {rivals}. "
            + "Now count its wins beside those of just one rival. " * (players > 2)
            + telling_sentence(self.matches_to_tell, better)
        )

    @property
    def deal_sentence(self) -> str:
        return (
            f"The cards dealt explain {figure(self.deal_share, scale=100, unit='%')} of the variation in a "
            "round's result. The rest comes from the cards drawn later and from how they are played."
        )

    def to_json(self) -> dict[str, Any]:
        found = {
            "rules": self.table.rules.to_json(),
            "players": self.table.players,
            "plays": self.table.own.label,
            "against": self.table.rivals.to_json(),
            "seed": self.seed,
            "matches": self.totals["matches"],
            "sentence": self.sentence,
            "notices": self.table.notices,
        }
        for name in ("match_share", "matches_to_tell", "deal_share"):
            found |= getattr(self, name).to_json(name)
        return found

    def summary(self) -> Summary:
        size = (
            f"From {self.totals['matches']:,} matches, seed {self.seed}. Each ± or range is a 95% interval."
        )
        return Summary(
            f"Luck in {table_in_words(self.table.rules, self.table.players)}",
            [self.skill_sentence, self.deal_sentence, size, *self.table.notices],
        )

    def __repr__(self) -> str:
        return self.summary().to_text()

    def _repr_html_(self) -> str:
        return self.summary().to_html()

    def _shares(self, own: Any) -> tuple[Any, Any]:
        """The player's share of the matches, and that of an average rival."""
        return own, (1 - own) / self.table.rivals.count


def luck(
    rules: RulesSpec,
    players: int = 2,
    *,
    plays: StrategySpec = USUAL_PLAYER,
    against: Against = USUAL_RIVAL,
    matches: Count | None = None,
    seed: int | None = None,
    progress: Progress | None = None,
) -> Luck:
    """How much is luck, for somebody who `plays` so at a table of the rivals `against`.

    By default `matches` is what takes a second or so. `progress` is told the fraction done.
    """
    table = Table.find(rules, players, plays, against)
    return measure_luck(table, table.sets_of_matches(matches), seed_or_fresh(seed), progress)


def measure_luck(table: Table, sets: int, seed: int, progress: Progress | None) -> Luck:
    schedule = table.schedule(table.seats, seed)

    def play(batch: int) -> dict[str, float]:
        tally = schedule.play(batch * sets, sets)
        won = int(tally.sums[table.players]) / tally.win_unit
        return {"matches": sets * table.players, "won": won, **_play_deals_twice(table, seed, batch, sets)}

    return Luck(table, seed, Totals(each_batch(play, progress), sets))


def _play_deals_twice(table: Table, seed: int, batch: int, sets: int) -> Counter[str]:
    """The moments of the edge. The second play has the same hands, but its own stock, coins and members."""
    sums = Counter[str]()
    for place, (block, seat) in enumerate(table.blocks(seed, batch, sets)):
        seats = table.rivals.around(seat, table.own)
        first = block.play_out(seats).edges(seat)
        block.reseed([seed, batch, place])
        second = block.play_out(seats).edges(seat)
        sums.update(
            {
                "rounds": 2 * block.lanes,
                "edges": (first + second).sum(),
                "squares": (first**2 + second**2).sum(),
                "products": 2 * (first * second).sum(),
            }
        )
    return sums


def _correlation(totals: Mapping[str, Any]) -> Any:
    """Two plays of a deal have only the deal in common, so this is its share of their variance."""
    common = totals["edges"] ** 2 / totals["rounds"]
    return (totals["products"] - common) / (totals["squares"] - common)
