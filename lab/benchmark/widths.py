"""How many lanes each of the engine's loops handles at a time, read from the compiled code."""

import re

from sim.jit.kernels import Kernel
from sim.jit.lanes import LOOP_NAME

_NODE = re.compile(r"^!(\d+) = (?:distinct )?!\{(.*)\}$", re.MULTILINE)
_NAME = re.compile(rf'!"{re.escape(LOOP_NAME)}_?(\w+)"')
_LATCH = re.compile(r"^\s+br i1 .*!llvm\.loop !(\d+)", re.MULTILINE)
_VECTOR = re.compile(r"<(\d+) x ")
# What LLVM leaves when it has to take a vector apart and go lane by lane.
_PIECEMEAL = re.compile(r"^\s+store i\d+ |^pred\.", re.MULTILINE)


def loop_widths(kernel: Kernel) -> dict[str, int]:
    """By the name of the function that the loop calls. This compiles the kernel afresh."""
    code = kernel.compile().get_llvm_str()
    nodes = dict(_NODE.findall(code))
    widths: dict[str, list[int]] = {}
    for block in code.split("\n\n"):
        for loop in _LATCH.findall(block):
            hints = " ".join(nodes[hint] for hint in re.findall(r"!(\d+)", nodes[loop]))
            if name := _NAME.search(hints):
                lanes = [] if _PIECEMEAL.search(block) else list(map(int, _VECTOR.findall(block)))
                widths.setdefault(name[1], []).append(max(lanes, default=1))
    return {name: min(found) for name, found in widths.items()}
