"""Keeps glibc's heap from growing with the length of a session. On other systems this does nothing."""

import ctypes

_LIBC = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBC, "gnu_get_libc_version")
_M_ARENA_MAX = -8


def share_among_threads() -> None:
    """Otherwise each new thread gets a heap of its own, which stays as large as its largest job made it."""
    if _IS_GLIBC:
        _LIBC.mallopt(_M_ARENA_MAX, 1)


def release_free_pages() -> None:
    """By itself, it keeps those between blocks in use."""
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)
