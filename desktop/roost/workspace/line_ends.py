"""A model reads and writes plain line feeds. The file keeps its own line ends and byte order mark."""

import re
from difflib import SequenceMatcher

_BOM = "\ufeff"


def plain(text: str) -> str:
    return text.removeprefix(_BOM).replace("\r\n", "\n")


def in_style_of(original: str, edited: str) -> str:
    """`edited` is plain. A line that stays keeps its end, and a new one gets the file's commonest."""
    mark, body = _BOM * original.startswith(_BOM), original.removeprefix(_BOM)
    returns, feeds = body.count("\r\n"), body.count("\n")
    usual = "\r\n" if returns * 2 > feeds else "\n"
    if returns in (0, feeds):
        return mark + edited.replace("\n", usual)
    old, new = lines_of(body), lines_of(edited)
    styled = [line.replace("\n", usual) for line in new]
    matcher = SequenceMatcher(None, lines_of(plain(original)), new)
    for old_start, new_start, count in matcher.get_matching_blocks():
        styled[new_start : new_start + count] = old[old_start : old_start + count]
    return mark + "".join(styled)


def lines_of(text: str) -> list[str]:
    """With their ends. Not splitlines, which also breaks at form feeds and others that Git leaves alone."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)
