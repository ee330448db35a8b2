"""Unified hunks for changes that an agent gives as whole texts."""

import difflib
import itertools


def hunks(old: str, new: str) -> str:
    lines = itertools.islice(difflib.unified_diff(_lines(old), _lines(new)), 2, None)  # without the header
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )


def _lines(text: str) -> list[str]:
    # Not splitlines, which also breaks at form feeds and other characters that Git leaves alone.
    *ended, rest = text.split("\n")
    return [f"{line}\n" for line in ended] + ([rest] if rest else [])
