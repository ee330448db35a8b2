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
        if old < 3:
            gc.collect(1 if middle > 10 else 0)
        elif is_frozen:
            gc.collect()
            _release_free_pages()
        else:
            # What the start has made stays anyway, and going through it would take several frames each time.
            gc.collect(1)
            gc.freeze()
            is_frozen = True

    gc.disable()
    QAbstractEventDispatcher.instance().aboutToBlock.connect(collect_if_due)


def _release_free_pages() -> None:
    """glibc keeps those between blocks in use, so a long session would only ever grow."""
    import ctypes  # not needed for the first paint

    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
