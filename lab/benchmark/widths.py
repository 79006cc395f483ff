"""How many lanes each of the engine's loops handles at a time, read from the compiled code."""

import re

from sim.engine.kernels import Kernel
from sim.engine.lanes import LOOP_NAME

_NODE = re.compile(r"^!(\d+) = (?:distinct )?!\{(.*)\}$", re.MULTILINE)
_NAME = re.compile(rf'!"{re.escape(LOOP_NAME)}_?(\w+)"')
_LATCH = re.compile(r"^\s+br i1 .*!llvm\.loop !(\d+)", re.MULTILINE)
_VECTOR_STEP = re.compile(r"%index\.next[\w.]* = add [\w ]*i64 %index[\w.]*, (\d+)")


def loop_widths(kernel: Kernel) -> dict[str, int]:
    """By the name of the function that the loop calls. This compiles the kernel afresh."""
    code = kernel.compile().inspect_llvm()
    nodes = dict(_NODE.findall(code))
    widths: dict[str, list[int]] = {}
    for block in code.split("\n\n"):
        for loop in _LATCH.findall(block):
            hints = " ".join(nodes[hint] for hint in re.findall(r"!(\d+)", nodes[loop]))
            if name := _NAME.search(hints):
                step = _VECTOR_STEP.search(block)
                # A vectorised loop may keep a scalar copy for a remainder, which whole vectors never leave.
                if step or "isvectorized" not in hints:
                    widths.setdefault(name[1], []).append(int(step[1]) if step else 1)
    return {name: min(found) for name, found in widths.items()}
