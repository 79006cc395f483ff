"""A trained network and its file: numbers and JSON in a zip, with nothing to execute."""

import hashlib
import json
import os
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError, quoted
from sim.core.files import opening_with, replacing
from sim.formats import parsing, text
from sim.games.network_inputs import ONE
from sim.games.registry import game_of
from sim.games.rules import MIN_PLAYERS
from sim.rules import Rules, rules_from_json
from sim.strategies.expert.choosing import pack
from sim.strategies.expert.earlier_formats import (
    FORMAT_1_FEATURES,
    FORMAT_2_TABLE_INPUTS,
    without_later_moves,
)
from sim.strategies.expert.features import FINER, USUAL, input_count, wiring_of
from sim.strategies.expert.network import HEAVIEST_NEURON, WIDEST, Network, Weights
from sim.strategies.expert.table_inputs import table_column, table_input_names
from sim.strategies.expert.wiring import Wiring

POLICY_FORMAT = 3
POLICY_SUFFIX = ".npz"
POLICY_FILE = opening_with("policy", rb"PK\x03\x04.{26}layer0\.npy")
LARGEST_FILE = 4 << 20
LAYERS = 3

Layers = tuple[Weights, ...]


@dataclass(frozen=True, eq=False)
class Policy:
    """A layer has a column for each output, and rows for its inputs, the `table_inputs` and the bias."""

    rules: Rules
    players: int
    layers: Layers
    command: str
    """What made it."""
    features: str = USUAL
    """The name of the inputs that it takes from the view."""
    table_inputs: tuple[str, ...] = ()
    """A policy that has any plays at any table of its game, and not only at that of `rules` and `players`."""
    smaller: Mapping[int, Layers] = field(default_factory=dict)
    """By the number of players, any networks of its own for a match that has lost some."""
    reflex_layers: Layers = ()
    """Only `expert` has these (see `Reflex`). They are no part of a policy's file."""
    stored_digest: str = ""
    """Stored runs know a file by this, if reading it changed its layers."""

    @property
    def wiring(self) -> Wiring:
        return wiring_of(game_of(self.rules))

    def layers_for(self, players: int) -> Layers:
        return self.smaller.get(players, self.layers)

    def with_layers(self, players: int, layers: Sequence[Weights]) -> "Policy":
        """With another network for one size of table."""
        if players == self.players:
            return replace(self, layers=tuple(layers))
        return replace(self, smaller={**self.smaller, players: tuple(layers)})

    def at_table(self, rules: Rules, players: int) -> "Policy":
        """As it plays at one table. That costs no time in play, as the table's inputs never change."""
        if players in self.smaller:
            return replace(self, players=players, layers=self.smaller[players], smaller={})
        if not self.table_inputs:
            return self
        table = table_column(rules, players, self.table_inputs)
        layers, reflexes = (with_table_fixed(some, table) for some in (self.layers, self.reflex_layers))
        return replace(
            self, rules=rules, players=players, layers=layers, table_inputs=(), reflex_layers=reflexes
        )

    @cached_property
    def digest(self) -> str:
        layers = (*self._arrays().values(), *self.reflex_layers)
        numbers = b"".join(layer.astype("<f4").tobytes() for layer in layers)
        return self.stored_digest or hashlib.sha256(numbers).hexdigest()

    @cached_property
    def network(self) -> Network:
        return Network(self.wiring, self.layers, self.reflex_layers)

    @property
    def packed(self) -> NDArray[np.int32]:
        # Kernels hold only its address, so threads that come at once must all get the copy that is kept.
        if "packed" not in vars(self):
            vars(self).setdefault("packed", pack(self.network))
        return np.asarray(vars(self)["packed"])

    def __getstate__(self) -> dict[str, Any]:
        # The packed form suits this processor's vectors, and a cluster's worker may have others.
        return {name: value for name, value in vars(self).items() if name != "packed"}

    def _arrays(self) -> dict[str, Any]:
        arrays = dict(zip(_layer_names(), self.layers, strict=True))
        for size in sorted(self.smaller):
            arrays |= zip(_layer_names(size), self.smaller[size], strict=True)
        return arrays

    def save(self, path: str | os.PathLike[str], **more: Any) -> None:
        """`more` arrays are stored beside it."""
        about: dict[str, Any] = {
            "format": POLICY_FORMAT,
            "rules": self.rules.to_json(),
            "players": self.players,
        }
        about |= {"features": self.features, "table_inputs": self.table_inputs, "command": self.command}
        with replacing(path, POLICY_FILE) as stream:
            np.savez(
                stream, **self._arrays(), about=np.frombuffer(json.dumps(about).encode(), np.uint8), **more
            )


def _layer_names(smaller_table: int = 0) -> list[str]:
    return [f"layer{index}" + f"_for_{smaller_table}" * bool(smaller_table) for index in range(LAYERS)]


def with_table_fixed(layers: Sequence[Weights], table: NDArray[np.int8]) -> Layers:
    """The layers with these inputs added into the biases, in an order that every processor keeps."""
    fixed = []
    for layer in layers:
        inputs, biases = len(layer) - 1 - len(table), layer[-1].astype(np.float64)
        for row, value in zip(layer[inputs:-1], table.tolist(), strict=True):
            biases += row.astype(np.float64) * (value / ONE)
        fixed.append(np.vstack([layer[:inputs], biases.astype(np.float32)]))
    return tuple(fixed)


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= LARGEST_FILE:
            with np.load(path, allow_pickle=False) as stored:
                return {name: np.asarray(stored[name]) for name in stored.files}
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror or error}.") from error
    except Exception as error:  # zipfile, zlib and numpy each have their own ways to call a file damaged
        raise InputError("It is damaged, or not a policy that `knocklab train` wrote.") from error
    raise InputError(f"A policy holds at most {LARGEST_FILE >> 20} MB.")


def load_policy(path: str | os.PathLike[str]) -> Policy:
    with text.located(Path(path)):
        arrays = read_arrays(Path(path))
        if "about" not in arrays:
            raise InputError("It is not a policy that `knocklab train` wrote.")
        about = parsing.mapping(text.parse_json(arrays["about"].tobytes()), "policy")
        version = parsing.check_format(about.get("format"), POLICY_FORMAT, "policy")
        rules = rules_from_json(about.get("rules"))
        players, command = rules.check_players(about.get("players")), str(about.get("command", ""))
        features, table_inputs = _named_inputs(about, version, rules)

        def network(smaller_table: int = 0) -> Layers:
            layers = tuple(arrays.get(name, np.empty(0)) for name in _layer_names(smaller_table))
            if not _is_network(layers, len(table_inputs)) or (smaller_table and table_inputs):
                raise InputError("Its layers do not make a network.")
            game = game_of(rules)
            inputs = input_count(game, features) + len(table_inputs) + 1
            if len(layers[0]) != inputs or layers[-1].shape[1] != wiring_of(game).outputs:
                raise InputError(f"It does not have the inputs of a {rules.game} policy.")
            if max(np.abs(layer).sum(axis=0, dtype=np.float64).max() for layer in layers) > HEAVIEST_NEURON:
                raise InputError("Its weights are too large to play with.")
            return layers

        sizes = [size for size in range(MIN_PLAYERS, players) if _layer_names(size)[0] in arrays]
        smaller = {size: network(size) for size in sizes}
        policy = Policy(rules, players, network(), command, features, table_inputs, smaller)
    if version == 1:
        return replace(
            policy, layers=without_later_moves(policy.wiring, policy.layers), stored_digest=policy.digest
        )
    return policy


def _named_inputs(about: Mapping[str, Any], version: int, rules: Rules) -> tuple[str, tuple[str, ...]]:
    """A file's features and table inputs."""
    features, table_inputs = about.get("features", USUAL), about.get("table_inputs") or []
    if version == 1:
        features = FORMAT_1_FEATURES.get(rules.game, USUAL)
    if version == 2 and table_inputs:
        table_inputs = FORMAT_2_TABLE_INPUTS.get(rules.game)
    if not isinstance(table_inputs, list):
        raise InputError("Its table_inputs are not a list of names.")
    if not game_of(rules).features:
        raise InputError(f"There are no policies for {rules.game_title}.")
    known = table_input_names(rules)
    unknown = [name for name in table_inputs if name not in known]
    if features not in (*game_of(rules).features, FINER):
        unknown = [features]
    if unknown:
        raise InputError(
            f"It has an input that this release does not know, {quoted(unknown[0])}. "
            "Upgrade Knock Lab to play it."
        )
    return features, tuple(table_inputs)


def _is_network(layers: tuple[NDArray[Any], ...], table_inputs: int) -> bool:
    if not all(
        layer.ndim == 2 and layer.dtype == np.float32 and np.isfinite(layer).all() for layer in layers
    ):
        return False
    widths = [layer.shape[1] for layer in layers]
    joined = all(
        width + table_inputs + 1 == len(layer) for width, layer in zip(widths, layers[1:], strict=False)
    )
    return joined and min(widths) > 0 and max(widths) <= WIDEST
