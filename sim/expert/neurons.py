"""The vector code of a layer: a band of neurons for a few lanes at once.

Signals and weights have 16 bits and lie in pairs, as most processors multiply two pairs and add the products
in one instruction.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from sim.engine.lanes import emit_chosen, vector_lanes
from sim.engine.values import CompiledOnly, emitted_by
from sim.expert.network import CEILING, Layer

WORD = 4  # bytes in a pair, and in a sum
# As many sums as stay in registers: two vectors of neurons for each of these lanes.
BAND = 2 * vector_lanes() // WORD
TOGETHER = 8 if vector_lanes() == 64 else 4
HEAD = 8  # the outputs of a decision, padded to fill a vector

_WORD, _HALF = ir.IntType(32), ir.IntType(16)


def packed(layer: Layer, pairs: int, band: int) -> NDArray[np.int32]:
    """For each band of neurons: their biases, their shifts, then their weights for each of `pairs`."""
    neurons, inputs = layer.weights.shape
    weights = np.pad(layer.weights, ((0, 0), (0, 2 * pairs - inputs))).astype(np.int16, order="C")
    rows = np.column_stack([layer.biases, layer.shifts, weights.view(np.int32)]).astype(np.int32)
    return (
        np.pad(rows, ((0, -neurons % band), (0, 0))).reshape(-1, band, pairs + 2).transpose(0, 2, 1).ravel()
    )


def _halves(builder: Any, pairs: Any) -> Any:
    count = 2 * pairs.type.count
    return builder.sext(builder.bitcast(pairs, ir.VectorType(_HALF, count)), ir.VectorType(_WORD, count))


def _pair_products(builder: Any, one: Any, other: Any) -> Any:
    products = builder.mul(_halves(builder, one), _halves(builder, other))
    even, odd = (
        emit_chosen(builder, products, products, list(range(half, products.type.count, 2))) for half in (0, 1)
    )
    return builder.add(even, odd)


def _activated(builder: Any, sums: Any, shifts: Any) -> Any:
    signal = builder.ashr(sums, shifts)
    for comparison, bound in ((">", 0), ("<", CEILING)):
        limit = ir.Constant(sums.type, [bound] * sums.type.count)
        signal = builder.select(builder.icmp_signed(comparison, signal, limit), signal, limit)
    return builder.trunc(signal, ir.VectorType(_HALF, sums.type.count))


def _emitter(band: int, activates: bool) -> Any:
    width = min(band, vector_lanes() // WORD)
    vector, parts = ir.VectorType(_WORD, width), range(band // width)

    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        weights, pairs, sources, step, targets = values

        def at(address: Any, kind: Any, offset: Any) -> Any:
            return builder.inttoptr(builder.add(address, offset), kind.as_pointer())

        def row(number: Any) -> list[Any]:
            start = builder.add(weights, builder.mul(number, number.type(band * WORD)))
            return [
                builder.load(at(start, vector, start.type(part * width * WORD)), align=1) for part in parts
            ]

        sources, targets = (cgutils.unpack_tuple(builder, lanes) for lanes in (sources, targets))
        sums = [[cgutils.alloca_once_value(builder, bias) for bias in row(pairs.type(0))] for _ in sources]
        with cgutils.for_range(builder, pairs) as loop:
            factors, offset = row(builder.add(loop.index, pairs.type(2))), builder.mul(loop.index, step)
            for source, lane_sums in zip(sources, sums, strict=True):
                pair = builder.load(at(source, ir.VectorType(_WORD, 1), offset), align=WORD)
                signal = emit_chosen(builder, pair, pair, [0] * width)
                for factor, summed in zip(factors, lane_sums, strict=True):
                    builder.store(
                        builder.add(builder.load(summed), _pair_products(builder, signal, factor)), summed
                    )
        for target, lane_sums in zip(targets, sums, strict=True):
            for part, summed, shifts in zip(parts, lane_sums, row(pairs.type(1)), strict=True):
                result = (
                    _activated(builder, builder.load(summed), shifts) if activates else builder.load(summed)
                )
                offset = target.type(part * width * result.type.element.width // 8)
                builder.store(result, at(target, result.type, offset), align=1)
        return context.get_dummy_value()

    return lambda typing, *kinds: (types.none, emit)


@emitted_by(_emitter(BAND, True))
def hidden_band(
    weights: int, pairs: int, sources: tuple[int, ...], step: int, targets: tuple[int, ...]
) -> None:
    """Write the signals of BAND neurons at each target. A source's pairs lie `step` bytes apart."""
    raise CompiledOnly


@emitted_by(_emitter(HEAD, False))
def head_band(
    weights: int, pairs: int, sources: tuple[int, ...], step: int, targets: tuple[int, ...]
) -> None:
    """As `hidden_band`, but writes the sums of a decision's outputs."""
    raise CompiledOnly
