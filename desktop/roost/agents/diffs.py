"""Unified hunks for changes that an agent gives as whole texts."""

import difflib
import itertools

from roost.workspace.line_ends import lines_of


def hunks(old: str, new: str) -> str:
    lines = itertools.islice(
        difflib.unified_diff(lines_of(old), lines_of(new)), 2, None
    )  # without the header
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
