"""A trained network and its file: numbers and JSON in a zip, with nothing to execute."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sim.core.errors import InputError
from sim.core.moves import FLIP, MOST_MOVES
from sim.formats import parsing, text
from sim.games.network_inputs import ONE
from sim.games.rules import MIN_PLAYERS
from sim.rules import Rules, rules_from_json
from sim.strategies.expert.choosing import pack
from sim.strategies.expert.features import table_column
from sim.strategies.expert.network import HEAVIEST_NEURON, WIDEST, Network, Weights

POLICY_FORMAT = 2
"""A policy's inputs are part of its format: a change to the games' features needs a new one."""
POLICY_SUFFIX = ".npz"
LARGEST_FILE = 4 << 20
LAYERS = 3
# A row of outputs for each decision, and one for the value of the position, which only training reads.
VALUE = (FLIP + 1) * MOST_MOVES
OUTPUTS = VALUE + 1


@dataclass(frozen=True, eq=False)
class Policy:
    """A layer has a column for each output, and rows for its inputs, the `table_inputs` and the bias."""

    rules: Rules
    players: int
    layers: tuple[Weights, ...]
    command: str
    """What made it."""
    table_inputs: int = 0
    """A policy that has any plays at any table of its game, and not only at that of `rules` and `players`."""
    format: int = POLICY_FORMAT
    reflex_layers: tuple[Weights, ...] = ()
    """Only `expert` has these (see `Reflex`). They are no part of a policy's file."""

    def at_table(self, rules: Rules, players: int) -> "Policy":
        """As it plays at one table. That costs no time in play, as the table's inputs never change."""
        if not self.table_inputs:
            return self
        table = table_column(rules, players)
        layers, reflexes = (with_table_fixed(some, table) for some in (self.layers, self.reflex_layers))
        return replace(
            self, rules=rules, players=players, layers=layers, table_inputs=0, reflex_layers=reflexes
        )

    @cached_property
    def digest(self) -> str:
        layers = (*self.layers, *self.reflex_layers)
        return hashlib.sha256(b"".join(layer.astype("<f4").tobytes() for layer in layers)).hexdigest()

    @cached_property
    def network(self) -> Network:
        return Network(self.layers, self.reflex_layers)

    @property
    def packed(self) -> NDArray[np.int32]:
        # Kernels hold only its address, so threads that come at once must all get the copy that is kept.
        if "packed" not in vars(self):
            vars(self).setdefault("packed", pack(self.network))
        return np.asarray(vars(self)["packed"])

    def __getstate__(self) -> dict[str, Any]:
        # The packed form suits this processor's vectors, and a cluster's worker may have others.
        return {name: value for name, value in vars(self).items() if name != "packed"}

    def save(self, path: str | os.PathLike[str], **more: Any) -> None:
        """Write it whole or not at all. `more` arrays are stored beside it."""
        about = {"format": self.format, "rules": self.rules.to_json(), "players": self.players}
        about |= {"table_inputs": self.table_inputs, "command": self.command}
        arrays: dict[str, Any] = {f"layer{index}": layer for index, layer in enumerate(self.layers)}
        arrays["about"] = np.frombuffer(json.dumps(about).encode(), np.uint8)
        content, draft = io.BytesIO(), Path(f"{path}.draft")
        np.savez(content, **arrays, **more)
        try:
            draft.write_bytes(content.getvalue())
            os.replace(draft, path)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def with_table_fixed(layers: Sequence[Weights], table: NDArray[np.int8]) -> tuple[Weights, ...]:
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
        layers = tuple(arrays.get(f"layer{index}", np.empty(0)) for index in range(LAYERS))
        table_inputs = about.get("table_inputs", 0)
        if table_inputs not in (0, len(table_column(rules, MIN_PLAYERS))) or not _is_network(
            layers, table_inputs
        ):
            raise InputError("Its layers do not make a network.")
        if max(np.abs(layer).sum(axis=0, dtype=np.float64).max() for layer in layers) > HEAVIEST_NEURON:
            raise InputError("Its weights are too large to play with.")
        players, command = rules.check_players(about.get("players")), str(about.get("command", ""))
        return Policy(rules, players, layers, command, int(table_inputs), version)


def _is_network(layers: tuple[NDArray[Any], ...], table_inputs: int) -> bool:
    if not all(
        layer.ndim == 2 and layer.dtype == np.float32 and np.isfinite(layer).all() for layer in layers
    ):
        return False
    widths = [layer.shape[1] for layer in layers]
    joined = all(
        width + table_inputs + 1 == len(layer) for width, layer in zip(widths, layers[1:], strict=False)
    )
    return joined and widths[-1] == OUTPUTS and min(widths) > 0 and max(widths) <= WIDEST
