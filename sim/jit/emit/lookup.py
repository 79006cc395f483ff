"""The code of `sim.jit.lookup`.

LLVM never makes a shuffle of a table's look-ups. So each is a call, with a twin for whole vectors, and the
bodies of both are put in once the loops are vector loops.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from sim.jit.lookup import TABLE_SIZE
from sim.jit.processor import vector_lanes

_LANES = vector_lanes()
_BYTES = f"<{_LANES} x i8>"
_MANY = f"{_BYTES} @look_up_many({_BYTES} %index, i64 %low, i64 %high)"
_PURE = "memory(none) nounwind willreturn"
_TABLE = """
  %half = insertelement <2 x i64> poison, i64 %low, i32 0
  %both = insertelement <2 x i64> %half, i64 %high, i32 1
  %table = bitcast <2 x i64> %both to <16 x i8>
"""


def _shuffle() -> str:
    """For 16 lanes it is written item by item, which LLVM turns into any processor's own shuffle."""
    if _LANES == TABLE_SIZE:
        steps = [
            f"%at{lane} = extractelement {_BYTES} %index, i32 {lane}\n"
            f"%item{lane} = extractelement {_BYTES} %table, i8 %at{lane}\n"
            f"%found{lane + 1} = insertelement {_BYTES} %found{lane}, i8 %item{lane}, i32 {lane}"
            for lane in range(_LANES)
        ]
        return "\n".join([f"%found0 = freeze {_BYTES} poison", *steps, f"ret {_BYTES} %found{_LANES}"])
    name = "avx2.pshuf.b" if _LANES == 32 else "avx512.pshuf.b.512"
    places = ", ".join(f"i32 {lane % TABLE_SIZE}" for lane in range(_LANES))
    return f"""
  %copies = shufflevector <16 x i8> %table, <16 x i8> poison, <{_LANES} x i32> <{places}>
  %found = call {_BYTES} @llvm.x86.{name}({_BYTES} %copies, {_BYTES} %index)
  ret {_BYTES} %found"""


DECLARATIONS = f"""
declare {_MANY} {_PURE}
@llvm.compiler.used = appending global [1 x ptr] [ptr @look_up_many], section "llvm.metadata"
"""
BODIES = f"""
define linkonce_odr i8 @look_up(i8 %index, i64 %low, i64 %high) alwaysinline {{ {_TABLE}
  %found = extractelement <16 x i8> %table, i8 %index
  ret i8 %found
}}
define linkonce_odr {_MANY} alwaysinline {{ {_TABLE} {_shuffle()}
}}
"""


class _WithTwin(ir.CallInstr):  # type: ignore[misc]
    """llvmlite has no call for such an attribute."""

    def descr(self, text: list[str]) -> None:
        super().descr(text)
        twin = f'"vector-function-abi-variant"="_ZGV_LLVM_N{_LANES}vuu_look_up(look_up_many)"'
        call, comma, rest = text.pop().rstrip().partition(", !")
        text.append(f"{call} {_PURE} {twin}{comma}{rest}\n")


def looked_up(typing: Any, table: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
        byte, half = ir.IntType(8), ir.IntType(64)
        place = builder.and_(context.cast(builder, values[1], index, types.uint8), byte(TABLE_SIZE - 1))
        halves = [half(0), half(0)]
        for number, kind in enumerate(table):
            item = context.cast(builder, builder.extract_value(values[0], number), kind, types.int8)
            moved = builder.shl(builder.zext(item, half), half(number % 8 * 8))
            halves[number // 8] = builder.or_(halves[number // 8], moved)
        shape = ir.FunctionType(byte, [byte, half, half])
        call = builder.call(
            cgutils.get_or_insert_function(builder.module, shape, "look_up"), [place, *halves]
        )
        call.__class__ = _WithTwin
        return call

    return types.int8, emit
