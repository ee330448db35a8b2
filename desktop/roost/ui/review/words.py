"""Which words of a line changed."""

import re
from difflib import SequenceMatcher
from itertools import accumulate

Span = tuple[int, int]

_WORD = re.compile(r"\w+|\s+|.", re.DOTALL)
_MOST_WORDS = 150  # matching takes quadratic time, so a longer stretch is marked as a whole
_LEAST_KEPT = 0.3  # of the shorter line; with less in common, marks are only noise


def changed_words(old: str, new: str) -> tuple[list[Span], list[Span]]:
    """What is left of the two lines without these spans is the same. None are given for unrelated lines."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    head = common_start(before, after)
    tail = common_start(before[head:][::-1], after[head:][::-1])
    gone, come = before[head : len(before) - tail], after[head : len(after) - tail]
    edits = [(0, len(gone), 0, len(come))]
    if max(len(gone), len(come)) <= _MOST_WORDS:
        steps = SequenceMatcher(None, gone, come, autojunk=False).get_opcodes()
        edits = _joined([step[1:] for step in steps if step[0] != "equal"], gone)
    old_spans = _spans(before, [(head + start, head + stop) for start, stop, _, _ in edits])
    new_spans = _spans(after, [(head + start, head + stop) for _, _, start, stop in edits])
    kept = len(old.strip()) - sum(len(old[start:stop].strip()) for start, stop in old_spans)
    is_related = kept >= _LEAST_KEPT * min(len(old.strip()), len(new.strip()))
    return (old_spans, new_spans) if is_related else ([], [])


def common_start(one: str | list[str], other: str | list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (mine, theirs) in pairs if mine != theirs), min(len(one), len(other)))


def _joined(edits: list[tuple[int, int, int, int]], words: list[str]) -> list[tuple[int, int, int, int]]:
    """Two changes with only a space between them read as one."""
    joined = edits[:1]
    for start, stop, new_start, new_stop in edits[1:]:
        if "".join(words[joined[-1][1] : start]).isspace():
            start, _, new_start, _ = joined.pop()
        joined.append((start, stop, new_start, new_stop))
    return joined


def _spans(words: list[str], ranges: list[Span]) -> list[Span]:
    offsets = [0, *accumulate(map(len, words))]
    return [(offsets[start], offsets[stop]) for start, stop in ranges if start < stop]
