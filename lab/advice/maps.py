"""The knock map: what knocking gains over playing on, by score and turn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import ceil, inf
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lab.advice.advisor import PLAYS_ON, in_match
from lab.advice.bands import Band, band_words, common_bands, gaining_band, listed, span_of, turn_words
from lab.advice.game_advice import knocks_of, positions_of
from lab.advice.match_chances import match_chances
from lab.advice.probing import Probe, probe
from lab.advice.query import GROUPS, STUDENTS_T
from lab.advice.words import counted
from lab.tournaments.summary import Listing, Summary
from lab.tournaments.workers import side_by_side
from sim.core.errors import InputError, unknown
from sim.formats.parsing import whole_number
from sim.games.registry import game_of
from sim.jit import kernels
from sim.jit.lanes import LANES
from sim.play.log import Log
from sim.play.open_block import OpenBlock, Outcome
from sim.play.position import check_seed
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.roster import StrategySpec as Rival
from sim.strategies.roster import find_strategy
from sim.strategies.strategy import Player

FEWEST_POSITIONS = 100
RESAMPLINGS = 400
MOST_EFFORT = 1000
KEYS = ["seat", "turn", "clue", "score", "lead", "group"]


@dataclass(frozen=True, eq=False, repr=False)
class KnockMap:
    """Paired results of knocking and of playing on. `turn` counts the player's own turns, from 1.

    The methods take the same filters: `seat`; `clue`, the most cards that a rival has picked up
    and still holds (0, 1, or 2 for more), or with six cards the fewest that one has face down (1 to 3); and
    `by`, which is `score`, or with six cards also `lead`: the best rival's estimate less the player's.
    """

    rules: Rules
    players: int
    against: str
    lives: tuple[int, ...] | None
    seed: int
    tally: pd.DataFrame
    notice: str | None = None
    plays_on: str = PLAYS_ON
    condition: str = ""
    """In words, what all the positions have in common."""

    @property
    def unit(self) -> str:
        return "match chance" if self.lives else self.rules.cost_unit

    @property
    def positions(self) -> int:
        return int(self.tally["positions"].sum())

    def higher_is_better(self, by: str = "score") -> bool:
        return game_of(self.rules).high_scores_win or by == "lead"

    def cells(self, *, seat: int | None = None, clue: int | None = None, by: str = "score") -> pd.DataFrame:
        """The gain from knocking in each cell with enough positions, with its 95% interval.

        A map with an `outline` adds `outlined`, the share of the cell in which that strategy would knock.
        """
        totals = list(self.tally.columns.drop(KEYS))
        groups = self._chosen(seat, clue, by).groupby(["turn", by, "group"])[totals].sum()
        cells = groups.groupby(["turn", by]).sum()
        value = cells["gain"] / cells["reach"]
        strays = groups["gain"] - groups["reach"] * value.reindex(groups.droplevel("group").index).to_numpy()
        spread = np.sqrt((strays**2).groupby(["turn", by]).sum() * GROUPS / (GROUPS - 1))
        # Positions that all agree do not prove certainty: the rule of three bounds what they may have missed.
        margin = STUDENTS_T * spread / cells["reach"]
        margin = margin.where(margin > 1e-9, 3 / cells["positions"])
        found = pd.DataFrame({"value": value, "low": value - margin, "high": value + margin})
        found["positions"] = cells["positions"]
        if "outlined" in cells:
            found["outlined"] = cells["outlined"] / cells["reach"]
        widely_seen = groups.groupby(["turn", by]).size() >= GROUPS * 3 // 4
        return found[widely_seen & (cells["positions"] >= FEWEST_POSITIONS)].reset_index()

    def break_even(
        self, *, seat: int | None = None, clue: int | None = None, by: str = "score"
    ) -> pd.DataFrame:
        """For each turn the weakest score of the band in which knocking gains most, if there is one.

        The interval comes from resampling the groups.
        """
        random, rows = np.random.default_rng(self.seed), []
        resampled = random.multinomial(GROUPS, np.full(GROUPS, 1 / GROUPS), RESAMPLINGS)
        sign = 1 if self.higher_is_better(by) else -1
        hopeful = set(self.cells(seat=seat, clue=clue, by=by).query("high >= 0")["turn"])
        for turn, part in self._chosen(seat, clue, by).groupby("turn"):
            if part["positions"].sum() < 10 * FEWEST_POSITIONS or turn not in hopeful:
                continue
            gains = part.pivot_table("gain", by, "group", "sum", fill_value=0).sort_index(ascending=sign < 0)
            by_group = gains.reindex(columns=range(GROUPS), fill_value=0).to_numpy()
            edge, gained = band_edge(by_group.sum(axis=1))
            if gained <= 0:
                continue
            bars = gains.index.to_numpy()
            best = int(bars[edge])
            edges, gains_again = band_edge(by_group @ resampled.T)
            # Where nothing gains, the bar is at the very best hand or beyond it.
            again = bars[np.where(gains_again > 0, edges, 0)]
            low, high = np.quantile(again, [0.025, 0.975], method="nearest")
            rows.append((turn, best, min(int(low), best), max(int(high), best)))
        return pd.DataFrame(rows, columns=["turn", by, "low", "high"])

    def bands(self, *, seat: int | None = None, clue: int | None = None, by: str = "score") -> list[Band]:
        """For each turn on which knocking gains by more than luck, the hands with which it does."""
        sign, found = 1 if self.higher_is_better(by) else -1, []
        cells, tally = (
            frame.assign(strength=sign * frame[by])
            for frame in (self.cells(seat=seat, clue=clue, by=by), self._chosen(seat, clue, by))
        )
        for turn, bar, low, high in self.break_even(seat=seat, clue=clue, by=by).to_numpy().tolist():
            shown = cells[cells["turn"] == turn].set_index("strength").sort_index()
            gains = tally[tally["turn"] == turn].groupby("strength")["gain"].sum()
            firm = high - low <= knocks_of(self.rules).firm_bar
            weakest, safest = [sign * bar] * 2 if firm else sorted((sign * low, sign * high))
            if ends := gaining_band(shown, gains, safest):
                start, top = ends
                losses = shown.index[(shown["high"] < 0) & (shown.index < start)]
                perhaps = start if firm else int(max([weakest, shown.index[0], *(losses + 1)]))
                bar, top = sign * start, top and sign * top
                found.append(Band(turn, bar, top, sign * perhaps, min(low, bar), max(high, bar)))
        return found

    def sentence(self, *, seat: int | None = None, clue: int | None = None, by: str = "score") -> str:
        """What `bands` says, for someone who will read nothing else."""
        bands, game = self.bands(seat=seat, clue=clue, by=by), game_of(self.rules)
        opening = f"Against {self.against}" + ("" if seat is None else f", from seat {seat}")
        if clue is not None:
            opening += f", while {self.clue_words(clue)}"
        if self.condition:
            opening += f", {self.condition}"
        if not bands:
            return (
                f"{opening}, {game.end_gerund} gains on no turn of this map by more than luck could explain."
            )
        sign = 1 if self.higher_is_better(by) else -1
        measure = "a lead of " if by == "lead" else "an estimate of " * bool(positions_of(self.rules).blanks)
        clauses = [
            f"with {measure}{hands} on your {turn_words(turns)}" for turns, hands in common_bands(bands, sign)
        ]
        return f"{opening}, {game.end_verb} {'; '.join(clauses)}."

    def summary(self, *, seat: int | None = None, clue: int | None = None, by: str = "score") -> Summary:
        """The sentence, over a table of the bands."""
        sign, act = 1 if self.higher_is_better(by) else -1, game_of(self.rules).end_verb.capitalize()
        header = ["Your turn", f"{act} with this {by}", "The weakest that gains (95% interval)"]
        rows = [
            [str(band.turn), band_words(band.bar, band.top, sign), span_of(band.low, band.high)]
            for band in self.bands(seat=seat, clue=clue, by=by)
        ]
        parts: list[str | Listing] = []
        if rows:
            parts += [Listing("Turn by turn", header, rows, names=0)]
            parts += ["On a turn that is missing, nothing clearly gains."]
        parts += [
            f"From {self.positions:,} positions, with {self.plays_on} playing on for you. Seed {self.seed}."
        ]
        return Summary(self.sentence(seat=seat, clue=clue, by=by), [*parts, *filter(None, [self.notice])])

    def __repr__(self) -> str:
        return self.summary().to_text()

    def _repr_html_(self) -> str:
        return self.summary().to_html()

    def clue_words(self, clue: int) -> str:
        cards = counted(clue) + " or more" * (clue == knocks_of(self.rules).clues[-1])
        if game_of(self.rules).face_up:
            return f"the rival {'nearest to going out ' * (self.players > 2)}has {cards} face down"
        if self.players == 2:
            return f"the rival has {cards} from the pile"
        return f"a rival has {cards} from the pile" if clue else "no rival has a card from the pile"

    def _chosen(self, seat: int | None, clue: int | None, by: str) -> pd.DataFrame:
        check_filters(self.rules, self.players, seat, clue, by)
        chosen = self.tally
        for name, wanted in (("seat", seat), ("clue", clue)):
            if wanted is not None:
                chosen = chosen[chosen[name] == wanted]
        return chosen


def band_edge(gains: NDArray[np.float64]) -> tuple[Any, Any]:
    """The last row of the run of rows that gains most, and that gain. Rows go from the best hand down.

    The run need not start at the top, as the very best hands can gain more by letting a rival knock.
    """
    totals = gains.cumsum(axis=0)
    runs = totals - np.minimum(np.minimum.accumulate(totals - gains, axis=0), 0)
    return runs.argmax(axis=0), runs.max(axis=0)


def check_filters(rules: Rules, players: int, seat: int | None, clue: int | None, by: str) -> None:
    game = knocks_of(rules)
    if by not in game.measures:
        raise unknown(f"measure for {rules.preset}", by, game.measures)
    if seat is not None:
        whole_number(seat, "The seat", 0, players - 1)
    if clue is not None:
        whole_number(clue, "The clue", game.clues[0], game.clues[-1])


def knock_map(
    rules: RulesSpec,
    against: Rival | Mapping[Rival, float] = PLAYS_ON,
    *,
    players: int = 2,
    lives: Sequence[int] | str | None = None,
    effort: int = 1,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
    plays_on: Rival = PLAYS_ON,
    outline: Rival | None = None,
    among: Rival | None = None,
) -> KnockMap:
    """Compare knocking with playing on from the same positions, with `plays_on` in the player's seat.

    Each unit of `effort` deals about 65,000 rounds. With Scat `lives`, the player's first, the gain is in the
    chance of winning the match. `outline` is a strategy to ask, in each position, whether it would knock.
    With a strategy as `among`, only the positions in which it would are mapped. `against` may also give
    a weight to each of several kinds of table.
    """
    rules = load_rules(rules)
    players, seed = rules.check_players(players), check_seed(seed)
    effort = whole_number(effort, "The effort", 1, MOST_EFFORT)
    knocks_of(rules)
    dealt = Log.of_deal(rules, [0] * (players * rules.hand_size + 1))
    standings = [in_match(dealt.as_seen_by(seat), lives=lives).standing for seat in range(players)]
    mix = [
        ([find_strategy(rules, each, players) for each in (plays_on, rival)], share)
        for rival, share in _shares(against).items()
    ]
    kernels.prepare(OpenBlock.kernels(rules, [each for pair, _ in mix for each in pair]))
    outlined, only = (find_strategy(rules, spec, players) if spec else None for spec in (outline, among))
    kernels.prepare([kernel for each in (outlined, only) if each for kernel in each.kernels()])
    blocks_a_group, parts, done = -(-2 * effort // players), [], 0.0
    for (pairs, share), (seat, standing) in product(mix, enumerate(standings)):
        # The rivals of a mix share out the lanes that a single one would get.
        repeats = ceil(share * blocks_a_group)
        lanes = max(round(LANES * share * blocks_a_group / repeats), 1)
        waiting: list[tuple[int, Probe]] = []
        blocks = [[seed, seat, group, repeat] for group, repeat in product(range(GROUPS), range(repeats))]
        seats = [pairs[other != seat] for other in range(players)]
        table = (rules, seats, seat, standing and standing.by_seat)
        probed = side_by_side(partial(probe, *table, lanes=lanes, outline=outlined, among=only), blocks)
        for probes, (_, _, group, _) in zip(probed, blocks, strict=True):
            for found in probes:
                if standing:
                    waiting.append((group, found))
                else:
                    gains = found.knocking.edges(seat) - found.playing_on.edges(seat)
                    parts.append(_rows(found, seat, group, gains))
            done += share / len(blocks) / players
            if progress:
                progress(round(done, 6))
        if waiting:
            parts += _match_rows(rules, waiting, seat, seats, seed)
    own, rivals = mix[0][0][0], [pairs[1] for pairs, _ in mix]
    label = "a mix of " * (len(mix) > 1) + listed([rival.label for rival in rivals])
    if not parts:
        raise InputError(f"Against {label} the choice never comes up. Try a rival who knocks later.")
    rows = pd.DataFrame(np.concatenate(parts), columns=[*KEYS, "positions", "reach", "gain", "outlined"])
    rows = rows if outlined else rows.drop(columns="outlined")
    tally = rows.astype(dict.fromkeys([*KEYS, "positions"], int)).groupby(KEYS, as_index=False).sum()
    notice = " ".join(dict.fromkeys(player.notice for player in (own, *rivals) if player.notice)) or None
    by_seat = standings[0] and standings[0].by_seat
    return KnockMap(rules, players, label, by_seat, seed, tally, notice, own.label)


def _shares(against: Rival | Mapping[Rival, float]) -> dict[Rival, float]:
    weights = against if isinstance(against, Mapping) else {against: 1}
    if not weights or not all(isinstance(each, Real) and 0 < each < inf for each in weights.values()):
        raise InputError("A mix of rivals needs a weight above 0 for each, as in {'casual': 2, 'expert': 1}.")
    return {rival: weight / sum(weights.values()) for rival, weight in weights.items()}


def _match_rows(
    rules: Rules, probes: list[tuple[int, Probe]], seat: int, pairs: list[Player], seed: int
) -> Iterator[NDArray[np.float64]]:
    """`_rows` in which the gain is in the chance of winning the match."""
    ends = Outcome.joined([end for _, found in probes for end in (found.knocking, found.playing_on)])
    chances, which = match_chances(rules, ends, seat, 0, pairs, seed)
    edges = np.cumsum([2 * len(found.score) for _, found in probes])
    for (group, found), lanes in zip(probes, np.split(which, edges[:-1]), strict=True):
        knocking, playing_on = chances[group, lanes].reshape(2, -1)
        yield _rows(found, seat, group, knocking - playing_on)


def _rows(found: Probe, seat: int, group: int, gains: NDArray[Any]) -> NDArray[np.float64]:
    """KEYS, then the positions with those keys, their reach, and weighted by it their gain and outline."""
    keys = (found.clue.astype(np.int64) << 16) + found.score << 16
    _, first, which, counts = np.unique(
        keys + found.lead, return_index=True, return_inverse=True, return_counts=True
    )
    columns: list[Any] = [seat, found.turn, found.clue[first], found.score[first], found.lead[first], group]
    sums = counts, np.bincount(which, gains), np.bincount(which, found.outlined)
    totals = [counts, *(each * found.reach for each in sums)]
    return np.column_stack(np.broadcast_arrays(*columns, *totals))
