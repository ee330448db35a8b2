"""Collecting Python's cycles between events, and giving the freed memory back to the system."""

import gc

from PySide6.QtCore import QAbstractEventDispatcher


def collect_garbage_here() -> None:
    """Python collects cycles on whichever thread allocates, and a Qt object that dies off its own crashes."""
    is_frozen = False

    def collect_if_due() -> None:
        nonlocal is_frozen
        young, middle, old = gc.get_count()
        if young <= 5000:
            return
        if middle <= 10:
            gc.collect(0)
        elif not is_frozen:
            # What the start has made stays anyway, and going through it would take several frames each time.
            gc.collect(0)
            gc.freeze()
            is_frozen = True
        elif old < 3:
            gc.collect(1)
        else:
            from roost.host import heap  # not needed for the first paint

            gc.collect()
            heap.release_free_pages()

    gc.disable()
    QAbstractEventDispatcher.instance().aboutToBlock.connect(collect_if_due)
