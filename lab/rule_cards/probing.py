"""The positions that a card leaves to its knock table, each played both ways and valued for the match."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from lab.advice.game_advice import knocks_of
from lab.advice.probing import Positions, groups_of, joined, own_turns
from lab.advice.standings import Standings
from lab.rule_cards.knock_table import Column, in_table
from lab.rule_cards.trials import Deal
from lab.rule_cards.words import CardWords
from lab.tournaments.intervals import Floats
from lab.tournaments.workers import side_by_side
from sim.core.moves import DRAW, STOCK
from sim.games.registry import game_of
from sim.jit.lanes import LANES
from sim.jit.structs import Memory
from sim.play.open_block import OpenBlock
from sim.strategies.cards.player import card_player
from sim.strategies.strategy import Player

Lanes = NDArray[np.intp]

RARE = 0.08  # Past a map's last turn, the rounds are followed until only this share of them is left.


class _Prober:
    """The card itself plays the rounds, so a square holds the positions in which it really gets there."""

    def __init__(self, words: CardWords, standings: Standings, plays_on: Player) -> None:
        self.words, self.standings, self.plays_on = words, standings, plays_on
        beyond = [case for case in words.card["knock"] if not in_table(case, words.language)]
        # The card as it would play with every square of its table, and with none.
        self.always = card_player(words.card.with_cases("knock", [{}]), words.rule_set)
        self.never = card_player(words.card.with_cases("knock", beyond), words.rule_set)

    def positions(self, deal: Deal) -> list[Positions]:
        words, sheet, found = self.words, self.always.kernel_arguments(), []
        seats, random = deal.stage.rivals.around(deal.seat, words.player), np.random.default_rng(deal.seed)
        dealt = deal.block(words.rule_set)
        for turn, block, going, reach in own_turns(
            dealt, seats, deal.seat, lambda _: words.player, random, words.last_turn
        ):
            if turn > words.last_turn and reach * len(going) < RARE:
                break
            shared = {
                "seat": deal.seat,
                "turn": turn,
                "reach": reach * deal.lanes * deal.weight,
            }
            while block.seat == deal.seat and not block.over:
                waiting = block.choose(self.never)
                self.always.suited_to(block.game, block.players).kernel()(block.state, sheet)
                ending = block.row("move").copy()
                open_lanes = (
                    block.moving & (ending != waiting) & ((ending != STOCK) | (block.decision != DRAW))
                )
                for lanes in _halves_of_a_block(np.flatnonzero(open_lanes)):
                    gain = self._gain(block, lanes, np.concatenate([ending[lanes], waiting[lanes]]), deal)
                    found.append(
                        shared | self._keys(sheet, lanes) | {"group": groups_of(block)[lanes], "gain": gain}
                    )
                block.play(words.player)
        return found

    def _keys(self, sheet: Memory, lanes: Lanes) -> Positions:
        language, clue = self.words.language, self.words.clue_name
        sources, score = language.lists["knock"].sources, sheet["ends_on"][lanes].astype(np.int16)
        facts = {name: sheet["facts"][source.row, lanes] for name, source in sources.items()}
        return {name: facts[name] for name in language.column_names} | {
            "clue": np.minimum(facts[clue], knocks_of(self.words.rule_set).clues[-1]),
            "score": score / np.float32(sources[language.score_name].fact.parts),
            "lead": facts[language.score_name] - score + facts["lead"] if "lead" in facts else np.int8(0),
        }

    def _gain(self, block: OpenBlock, lanes: Lanes, moves: NDArray[np.int8], deal: Deal) -> Floats:
        """One block holds each position twice: first to end the round, and then to play on."""
        fork = block.select(np.tile(lanes, 2))
        ends = np.arange(fork.lanes) < len(lanes)
        fork.play(moves)
        while game_of(fork.rules).face_up and fork.seat == deal.seat and not fork.over:
            fork.play(np.where(ends, fork.choose(self.always), fork.choose(self.plays_on)))
        chances = deal.chances(self.standings, fork, self.plays_on)
        return chances[ends] - chances[~ends]


def _halves_of_a_block(lanes: Lanes) -> list[Lanes]:
    return [part for part in np.split(lanes, [LANES // 2]) if len(part)]


def card_positions(
    words: CardWords,
    standings: Standings,
    deals: Sequence[Deal],
    plays_on: Player | None = None,
    progress: Callable[[float], object] | None = None,
) -> pd.DataFrame | None:
    """A row for each, whose `reach` is how often it arises in a match. None if the choice never comes up."""
    prober, parts = _Prober(words, standings, plays_on or words.player), []
    for done, found in enumerate(side_by_side(prober.positions, deals), 1):
        parts += found
        if progress:
            progress(done / len(deals))
    return joined(parts) if parts else None


def column_numbers(positions: pd.DataFrame, columns: Sequence[Column]) -> NDArray[np.intp]:
    """By position, which of a table's columns it is in."""
    numbers = np.zeros(len(positions), np.intp)
    for number, column in enumerate(columns[1:], 1):
        numbers[np.logical_and.reduce([positions[name].between(*span) for name, span in column])] = number
    return numbers
