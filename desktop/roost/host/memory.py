"""The memory of processes. It blocks, so it runs off the loop."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress

import psutil

from roost.host import processes


def resident_bytes(markers: Mapping[str, Mapping[str, str]], roots: Collection[int]) -> dict[str | int, int]:
    """By each marker's name and each root's pid. A process counts once: for its marker, or as its parent."""
    children: defaultdict[int | None, list[psutil.Process]] = defaultdict(list)
    owners: dict[int, str | int] = {pid: pid for pid in roots}
    scanned = {process.pid: process for process in processes.matching(lambda _: True)}
    for pid, process in scanned.items():
        with suppress(psutil.Error, OSError):
            children[process.ppid()].append(process)
            variables = process.environ().items()
            if name := next((name for name, marker in markers.items() if marker.items() <= variables), None):
                owners[pid] = name
    totals: dict[str | int, int] = dict.fromkeys((*markers, *roots), 0)
    for pid, owner in owners.items():
        tree = [scanned[pid]] if pid in scanned else []
        for process in tree:
            tree += (child for child in children.pop(process.pid, ()) if child.pid not in owners)
            with suppress(psutil.Error, OSError):
                totals[owner] += process.memory_info().rss
    return totals
