"""The code of `sim.jit.vectors`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.jit.lanes import WIDEST_VECTOR
from sim.jit.processor import vector_lanes
from sim.jit.vectors import BAND, CEILING, HEAD, RUN, WORD

_BYTE, _HALF, _WORD = ir.IntType(8), ir.IntType(16), ir.IntType(32)


def _chosen(builder: Any, one: Any, other: Any, places: list[int]) -> Any:
    """Emit a vector of the items at these places of two vectors laid end to end."""
    return builder.shuffle_vector(one, other, ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places))


def bits_unlike(typing: Any, address: Any, unwanted: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), WIDEST_VECTOR)
        items = builder.load(builder.inttoptr(values[0], vector.as_pointer()), align=1)
        unlike = builder.icmp_signed(
            "!=", items, ir.Constant(vector, [unwanted.literal_value] * WIDEST_VECTOR)
        )
        return builder.bitcast(unlike, ir.IntType(WIDEST_VECTOR))

    return types.uint64, emit


def split(typing: Any, size: Any, *addresses: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        lanes, bits = WIDEST_VECTOR // size.literal_value, 8 * size.literal_value
        vector, flags = ir.VectorType(ir.IntType(bits), lanes), ir.VectorType(ir.IntType(1), lanes)
        source, front, back = (builder.inttoptr(value, vector.as_pointer()) for value in values[1:4])
        name, shape = f"llvm.experimental.vector.compress.v{lanes}i{bits}", [vector, flags, vector]
        pack = cgutils.get_or_insert_function(builder.module, ir.FunctionType(vector, shape), name)
        items, live = builder.load(source, align=1), builder.trunc(values[4], ir.IntType(lanes))
        for target, chosen in ((front, live), (back, builder.not_(live))):
            builder.store(builder.call(pack, [items, builder.bitcast(chosen, flags), items]), target, align=1)
        count = builder.zext(builder.ctpop(live), cgutils.intp_t)
        return builder.mul(count, count.type(size.literal_value))

    return types.intp, emit


def _reordered(builder: Any, items: Any, order: Any) -> Any:
    """Written item by item, which LLVM turns into one instruction."""
    result = items
    for place in map(_WORD, range(items.type.count)):
        item = builder.extract_element(items, builder.extract_element(order, place))
        result = builder.insert_element(result, item, place)
    return result


def _reordered_bytes(builder: Any, items: Any, order: Any) -> Any:
    """Wider items are taken apart into their even and odd bytes, and put together again."""
    count = items.type.count
    if count == RUN:
        return _reordered(builder, items, order)
    halves = (_chosen(builder, items, items, list(range(first, count, 2))) for first in (0, 1))
    even, odd = (_reordered_bytes(builder, half, order) for half in halves)
    return _chosen(builder, even, odd, [place // 2 + place % 2 * count // 2 for place in range(count)])


def _reordered_words(builder: Any, items: Any, order: Any) -> Any:
    """AVX2 reorders eight words at once, so each half of the result chooses between two of those."""
    words, half = builder.bitcast(items, ir.VectorType(_WORD, RUN)), RUN // 2
    halves = [list(range(first, first + half)) for first in (0, half)]
    parts = []
    for lanes in halves:
        places = builder.zext(_chosen(builder, order, order, lanes), ir.VectorType(_WORD, half))
        last = ir.Constant(places.type, [half - 1] * half)
        within = builder.and_(places, last)
        low, high = (_reordered(builder, _chosen(builder, words, words, own), within) for own in halves)
        parts.append(builder.select(builder.icmp_signed(">", places, last), high, low))
    return builder.bitcast(_chosen(builder, parts[0], parts[1], list(range(RUN))), items.type)


def shuffle(typing: Any, size: Any, *addresses: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        run = ir.VectorType(_BYTE, RUN * size.literal_value).as_pointer()
        order = builder.load(builder.inttoptr(values[1], ir.VectorType(_BYTE, RUN).as_pointer()), align=1)
        source, target = (builder.inttoptr(value, run) for value in values[2:])
        reordered = (
            _reordered_words if size.literal_value == WORD and vector_lanes() > RUN else _reordered_bytes
        )
        builder.store(reordered(builder, builder.load(source, align=1), order), target, align=1)
        return context.get_dummy_value()

    return types.none, emit


def _halves(builder: Any, pairs: Any) -> Any:
    count = 2 * pairs.type.count
    return builder.sext(builder.bitcast(pairs, ir.VectorType(_HALF, count)), ir.VectorType(_WORD, count))


def _pair_products(builder: Any, one: Any, other: Any) -> Any:
    products = builder.mul(_halves(builder, one), _halves(builder, other))
    even, odd = (
        _chosen(builder, products, products, list(range(half, products.type.count, 2))) for half in (0, 1)
    )
    return builder.add(even, odd)


def _activated(builder: Any, sums: Any, shifts: Any) -> Any:
    signal = builder.ashr(sums, shifts)
    for comparison, bound in ((">", 0), ("<", CEILING)):
        limit = ir.Constant(sums.type, [bound] * sums.type.count)
        signal = builder.select(builder.icmp_signed(comparison, signal, limit), signal, limit)
    return builder.trunc(signal, ir.VectorType(_HALF, sums.type.count))


def _band(band: int, activates: bool) -> Any:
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
                signal = _chosen(builder, pair, pair, [0] * width)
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


hidden_band, head_band = _band(BAND, True), _band(HEAD, False)
