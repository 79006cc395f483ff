"""Machine code on disk, and from there into this process.

numba's own cache misses changes to callees in other files, and needs numba to load. It also puts all code
in one namespace, where functions compiled by different processes can have the same name.
"""

import hashlib
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from sim.core.errors import InputError
from sim.core.files import OWN_FILE, write_file
from sim.core.paths import cache_folder

UNUSED_DAYS = 30  # after which a kernel is cleared out
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_engines: list[Any] = []  # each frees its code with itself
_loading = threading.Lock()


def _path(fingerprint: str) -> Path:
    return cache_folder() / "kernels" / f"{fingerprint}.bin"


def read(fingerprint: str) -> bytes | None:
    """None if there is none, or it is damaged."""
    try:
        stored = _path(fingerprint).read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        _path(fingerprint).touch()
    code = stored[_CHECKSUM_BYTES:]
    return code if hashlib.sha256(code).digest() == stored[:_CHECKSUM_BYTES] else None


def write(fingerprint: str, code: bytes) -> None:
    path = _path(fingerprint)
    with suppress(OSError, InputError):  # with no room or no permission, the next run compiles again
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, hashlib.sha256(code).digest() + code, OWN_FILE)
        for other in path.parent.glob("[0-9a-f]" * len(fingerprint) + ".bin"):
            if other.stat().st_mtime < time.time() - UNUSED_DAYS * 24 * 3600:
                other.unlink()


def load(code: bytes) -> int:
    """The address of the code, which stays loaded for good."""
    import llvmlite.binding as llvm  # here, so that playing in plain Python does not wait for it

    symbol, _, contents = code.partition(b"\0")
    with _loading:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        engine = llvm.create_mcjit_compiler(llvm.parse_assembly("", llvm.create_context()), machine)
        engine.add_object_file(llvm.ObjectFileRef.from_data(contents))
        engine.finalize_object()
        _engines.append(engine)
        return int(engine.get_function_address(symbol.decode()))
