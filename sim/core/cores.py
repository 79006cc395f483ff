"""How many cores this process may use. Every count of threads or workers starts from here."""

import math
import os
from contextlib import suppress
from pathlib import Path

_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
# For each version of Linux's control groups: the folder of the processor's, and the files of a quota.
_QUOTA_FILES = {"": ["cpu.max"], "cpu": ["cpu.cfs_quota_us", "cpu.cfs_period_us"]}


def usable_cores() -> int:
    """Those that it may run on, or fewer if a container or a service has a quota."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *_quotas()])


def _quotas() -> list[int]:
    """In cores, for each group that the process is in, and for the groups around those."""
    found = []
    for line in _MEMBERSHIP.read_text().splitlines() if os.access(_MEMBERSHIP, os.R_OK) else []:
        _, controllers, path = line.split(":", 2)
        own = Path(path.lstrip("/"))
        for top in _QUOTA_FILES.keys() & controllers.split(","):
            for group in (own, *own.parents):
                with suppress(OSError, ValueError):  # no such group in a container's view, or "max"
                    texts = [(_GROUPS / top / group / name).read_text() for name in _QUOTA_FILES[top]]
                    quota, period = map(int, " ".join(texts).split())
                    found += [math.ceil(quota / period)] * (quota > 0)
    return found
