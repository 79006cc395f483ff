"""The knock map of any player: what knocking gains over playing on, by score and turn."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lab.advice.bands import Band, band_words, common_bands, gaining_band, span_of, turn_words
from lab.advice.game_advice import knocks_of, positions_of
from lab.advice.probing import FEWEST_POSITIONS, Positions, cells_of, groups_of, joined, own_turns
from lab.advice.query import GROUPS
from lab.advice.standings import standings_of
from lab.tournaments.summary import Listing, Summary
from lab.tournaments.workers import side_by_side
from sim.core.amounts import counted
from sim.core.errors import InputError, unknown
from sim.core.moves import FLIP
from sim.formats.parsing import whole_number
from sim.games.registry import game_of
from sim.jit import kernels
from sim.jit.lanes import LANES
from sim.play.open_block import OpenBlock, Outcome
from sim.play.position import check_seed, check_standing
from sim.rules import Rules, RulesSpec, load_rules
from sim.strategies.rivals import USUAL_RIVAL, Against, find_rivals
from sim.strategies.roster import StrategySpec, find_strategy
from sim.strategies.strategy import Player

RESAMPLINGS = 400
MOST_EFFORT = 1000
BLOCKS_AN_EFFORT = 32
KEYS = ["seat", "turn", "clue", "score", "lead", "group"]


@dataclass(frozen=True, eq=False, repr=False)
class KnockMap:
    """Paired results of knocking and of playing on. `turn` counts the player's own turns, from 1.

    The methods take the same filters: `seat`; `clue`, the most cards that a rival has picked up
    and still holds (0, 1, or 2 for more), or in face-up Golf the fewest that one has face down (1 to 3);
    and `by`, which is `score`, or in face-up Golf also `lead`: the best rival's estimate less the player's.
    """

    rules: Rules
    players: int
    against: str
    lives: tuple[int, ...] | None
    seed: int
    tally: pd.DataFrame
    notice: str | None = None
    plays_on: str = "expert"

    @property
    def unit(self) -> str:
        return "match chance" if self.lives else self.rules.cost_unit

    @property
    def positions(self) -> int:
        return int(self.tally["positions"].sum())

    def higher_is_better(self, by: str = "score") -> bool:
        return game_of(self.rules).high_scores_win or by == "lead"

    def cells(self, *, seat: int | None = None, clue: int | None = None, by: str = "score") -> pd.DataFrame:
        """The gain from knocking in each cell with enough positions, with its 95% interval."""
        return cells_of(self._chosen(seat, clue, by), ["turn", by]).reset_index()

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
            parts += ["A turn is left out if no hand clearly gains on it."]
        elif clue is None:
            parts += ["Try one clue at a time, as the answer depends on what rivals show."]
        parts += [
            f"From {self.positions:,} positions, with {self.plays_on} playing on for you. Seed {self.seed}."
        ]
        return Summary(self.sentence(seat=seat, clue=clue, by=by), [*parts, *filter(None, [self.notice])])

    def to_json(self, **filters: Any) -> dict[str, Any]:
        return {
            **{key: getattr(self, key) for key in ("unit", "positions", "seed", "notice", "plays_on")},
            "sentence": self.sentence(**filters),
            "bands": [band._asdict() for band in self.bands(**filters)],
            "break_even": self.break_even(**filters).to_dict("records"),
            "cells": self.cells(**filters).to_dict("records"),
        }

    def __repr__(self) -> str:
        return self.summary().to_text()

    def _repr_html_(self) -> str:
        return self.summary().to_html()

    def clue_words(self, clue: int) -> str:
        cards = (counted(clue, "card") if clue else "no card") + " or more" * (
            clue == knocks_of(self.rules).clues[-1]
        )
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


def read_lives(rules: Rules, players: int, lives: Sequence[int] | str | None) -> tuple[int, ...] | None:
    """The player's, and then the rivals' in order of play."""
    if lives is None:
        return None
    if rules.rounds_in_match:
        raise InputError(f"{rules.game_title} has no lives. Leave them out.")
    parts = re.split(r"[\s,;]+", lives.strip()) if isinstance(lives, str) else lives
    found = [
        whole_number(one, "Each of the lives", rules.standing_range[0], rules.starting_standing)
        for one in parts
    ]
    check_standing(rules, players, found)
    return tuple(found)


def _probe(
    rules: Rules,
    seats_around: Callable[[int], list[Player]],
    lives: tuple[int, ...] | None,
    worth: Callable[[Outcome, int], Any],
    place: tuple[int, int, int],
) -> list[Positions]:
    """One block's positions. The seat never knocks, but at each of its turns a copy of the round does."""
    (_, seat, _), random, game, found = place, np.random.default_rng(place), knocks_of(rules), []
    seats, standing = seats_around(seat), lives and np.roll(lives, seat)
    dealt = OpenBlock(rules, len(seats), int(random.integers(2**63)), LANES, standing=standing)
    holding_back = partial(game.holding_back, player=seats[seat])
    for turn, block, going, reach in islice(
        own_turns(dealt, seats, seat, holding_back, random, game.last_turn), game.last_turn
    ):
        if choices := game.choices(block.select(going)):
            score, lead, clue, knocking, playing_on = choices
            playing_on.play(holding_back(playing_on))
            if playing_on.decision == FLIP:
                playing_on.play(holding_back(playing_on))
            gain = worth(knocking.play_out(seats), seat) - worth(playing_on.play_out(seats), seat)
            keys = dict(zip(KEYS, (seat, turn, clue, score, lead, groups_of(knocking)), strict=True))
            found.append(keys | {"reach": reach, "gain": gain})
    return found


def knock_map(
    rules: RulesSpec,
    against: Against = USUAL_RIVAL,
    *,
    players: int = 2,
    lives: Sequence[int] | str | None = None,
    effort: int = 1,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
    plays_on: StrategySpec = "expert",
) -> KnockMap:
    """Compare knocking with playing on from the same positions, with `plays_on` in the player's seat.

    Each unit of `effort` deals about 65,000 rounds. With Scat `lives`, the player's first, the gain is in the
    chance of winning the match.
    """
    rules = load_rules(rules)
    players, seed = rules.check_players(players), check_seed(seed)
    knocks_of(rules)  # which refuses a game that has no map
    effort, lives = whole_number(effort, "The effort", 1, MOST_EFFORT), read_lives(rules, players, lives)
    own, rivals = find_strategy(rules, plays_on, players), find_rivals(rules, against, players)
    kernels.prepare(OpenBlock.kernels(rules, [own, *rivals.seats]))
    worth = standings_of(rules, own, rivals, seed).chances if lives else Outcome.edges
    places = list(product([seed], range(players), range(-(-BLOCKS_AN_EFFORT * effort // players))))
    probing, tallies = partial(_probe, rules, partial(rivals.around, own=own), lives, worth), []
    for done, parts in enumerate(side_by_side(probing, places), 1):
        tallies += [joined(parts).groupby(KEYS, as_index=False).sum()] if parts else []
        if progress:
            progress(done / len(places))
    if not tallies:
        raise InputError(f"Against {rivals.label} the choice never comes up. Try a rival who knocks later.")
    tally = pd.concat(tallies).astype(dict.fromkeys(KEYS, int)).groupby(KEYS, as_index=False).sum()
    notice = " ".join(dict.fromkeys(filter(None, [own.notice, *rivals.notices]))) or None
    return KnockMap(rules, players, rivals.label, lives, seed, tally, notice, own.label)
