"""The processor that kernels are compiled for: this one, unless numba's two variables name another."""

import os
from functools import cache

SETTINGS = ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES")


@cache
def processor() -> tuple[str, str, str]:
    """Its system, its name and its instruction sets, as LLVM spells them."""
    import llvmlite.binding as llvm  # here, so that playing in plain Python does not wait for it

    name, features = map(os.environ.get, SETTINGS)
    if features is None:
        features = "" if name == "generic" else llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), name or llvm.get_host_cpu_name(), features


def has_instructions(name: str) -> bool:
    return f"+{name}" in processor()[2].split(",")


def vector_lanes() -> int:
    """How many bytes one vector register holds."""
    return 64 if has_instructions("avx512bw") else 32 if has_instructions("avx2") else 16
