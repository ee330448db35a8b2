"""Splits streaming Markdown into small blocks, looking at each finished line once.

markdown-it cannot resume inside a list, a table or a fence, so with it a delta costs as much as the whole
open block. It still parses all that is inside a line.
"""

import copy
import re
from typing import Literal, NamedTuple

from roost.ui.transcript.text import nesting
from roost.ui.transcript.text.pieces import PIECE_CHARACTERS, PIECE_LINES, line_end

Kind = Literal["paragraph", "heading", "code", "table", "rule"]

_FENCE = re.compile(r"( {0,3})(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:[ \t]|$)")
_UNDERLINE = re.compile(r" {0,3}(=+|-+)\s*$")
_ALIGNMENT = re.compile(r":?-+:?")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_REFERENCE = re.compile(r" {0,3}\[([^\]^][^\]]*)\]:[ \t]*<?([^\s>]+)>?(?:[ \t]+[\"'(].*)?\s*$")
_ONLY_MARKERS = re.compile(r"[-=`~|:*#>\s]*")
_MOST_REFERENCES = 200
_LONGEST_TABLE_ROW = 4 * PIECE_CHARACTERS


class Block(NamedTuple):
    """A paragraph, heading, fence, table or rule, or one piece of a long one."""

    kind: Kind
    markers: tuple[str, ...]  # one for each quote or list item that it lies in
    separator: str  # what parts it from the block before: a blank line, a line break or nothing
    text: str = ""
    source: str = ""  # the sources of all blocks, joined, are the Markdown
    level: int = 0
    language: str = ""
    context: str = ""  # the code just before this piece, or the table's first piece
    is_first: bool = True
    is_last: bool = True


def cells(line: str) -> list[str]:
    parts = _CELL_EDGE.split(line.strip().removeprefix("|"))
    if len(parts) > 1 and not parts[-1]:
        parts.pop()
    return [part.strip().replace("\\|", "|") for part in parts]


class Splitter:
    def __init__(self) -> None:
        self.references: tuple[tuple[str, str], ...] = ()
        self._closed: list[Block] = []
        self._unfinished = ""
        self._open: Block | None = None
        self._containers: nesting.Containers = ()
        self._markers: tuple[str, ...] = ()
        self._fence = ""
        self._fence_indent = 0
        self._skipped = ""  # source that no block has taken yet
        self._is_mid_line = False

    def feed(self, text: str) -> list[Block]:
        """The blocks that no later text can change."""
        text = self._unfinished + text
        start = 0
        while end := line_end(text, start):
            self._take(text[start:end])
            start = end
        self._unfinished = text[start:]
        closed, self._closed = self._closed, []
        return closed

    def ending(self, is_final: bool) -> "tuple[list[Block], tuple[tuple[str, str], ...]]":
        """The remaining blocks and all link definitions, if the text ended here."""
        trial = copy.copy(self)
        trial._closed = []
        # Half a marker would flicker: "-" under a paragraph is a heading until its list item arrives.
        if self._unfinished and (is_final or not _ONLY_MARKERS.fullmatch(self._unfinished)):
            trial._take(self._unfinished)
        trial._close()
        return trial._closed, trial.references

    def _take(self, source: str) -> None:
        line = source.replace("\r\n", "\n")
        was_mid_line, self._is_mid_line = self._is_mid_line, not line.endswith("\n")
        if was_mid_line and self._open:
            self._extend(line, source)
            return
        line, depth = nesting.stay_in(line, self._containers)
        is_inside = depth == len(self._containers)
        if self._fence and is_inside:
            self._take_fenced(line, source)
            return
        in_paragraph = self._open is not None and self._open.kind == "paragraph"
        if in_paragraph and is_inside and self._retype_paragraph(line, source):
            return
        line, entered, markers = nesting.enter(line, depth, in_paragraph and is_inside)
        is_lazy = in_paragraph and bool(line.strip()) and not _interrupts(line)
        if entered or not (is_inside or is_lazy):
            self._close()
            self._containers = self._containers[:depth] + entered
            self._markers = self._markers[:depth] + markers
        if line.strip():
            self._take_content(line, source)
        elif entered:
            self._begin("paragraph", "", source)
            self._close()
        else:
            self._skip(source)

    def _take_content(self, line: str, source: str) -> None:
        kind = self._open.kind if self._open else None
        if fence := _FENCE.match(line):
            self._begin("code", "", source, language=fence[3][:40])
            self._fence_indent, self._fence = len(fence[1]), fence[2]
        elif heading := _HEADING.match(line):
            title = line[heading.end() :].strip()
            bare = title.rstrip("#")
            self._begin("heading", bare.strip() if bare[-1:] in ("", " ") else title, source, len(heading[1]))
            self._close()
        elif nesting.RULE.match(line):
            self._begin("rule", "", source)
            self._close()
        elif kind in ("paragraph", "table"):
            self._extend(line.lstrip(" \t"), source)
        elif (code := nesting.dedent(line, 4)) is not None:
            if kind == "code":
                self._extend("\n" * self._skipped.count("\n") + code, source)
            else:
                self._begin("code", code, source)
        elif (reference := _REFERENCE.match(line)) and len(self.references) < _MOST_REFERENCES:
            self._close()
            self.references += ((reference[1], reference[2]),)
            self._skip(source)
        else:
            self._begin("paragraph", line.lstrip(" \t"), source)

    def _take_fenced(self, line: str, source: str) -> None:
        assert self._open
        bare = line.strip()
        if bare.startswith(self._fence) and not bare.strip(bare[0]) and nesting.dedent(line, 4) is None:
            self._open = self._open._replace(source=self._open.source + source)
            self._close()
        else:
            self._extend(nesting.dedent(line, self._fence_indent) or line.lstrip(" "), source)

    def _retype_paragraph(self, line: str, source: str) -> bool:
        """An underline makes a heading of the paragraph, and a delimiter row a table of its last line."""
        block = self._open
        assert block
        if underline := _UNDERLINE.match(line):
            level = 1 if "=" in underline[1] else 2
            self._open = block._replace(kind="heading", level=level, source=block.source + source)
            self._close()
            return True
        if "|" not in line or not all(_ALIGNMENT.fullmatch(cell) for cell in cells(line)):
            return False
        above, _, header = block.text[:-1].rpartition("\n")
        if len(cells(header)) != len(cells(line)):
            return False
        if above:
            edge = block.source.rfind("\n", 0, -1) + 1
            self._open = block._replace(text=above + "\n", source=block.source[:edge])
            self._begin("table", f"{header}\n{line}", block.source[edge:] + source)
        else:
            self._open = block._replace(
                kind="table", text=block.text + line, source=block.source + source, is_first=True
            )
        return True

    def _begin(self, kind: Kind, text: str, source: str, level: int = 0, language: str = "") -> None:
        self._close()
        separator = "\n\n" if self._skipped else "\n"
        self._open = Block(kind, self._markers, separator, text, self._skipped + source, level, language)
        self._markers, self._skipped = nesting.continued(self._containers), ""

    def _extend(self, text: str, source: str) -> None:
        block = self._open
        assert block
        is_in_table_row = block.kind == "table" and not block.text.endswith("\n")
        room = _LONGEST_TABLE_ROW if is_in_table_row else PIECE_CHARACTERS
        is_full = len(block.text) + len(text) > room or block.text.count("\n") >= PIECE_LINES
        if is_full and block.text:
            self._closed.append(block._replace(is_last=False))
            separator = "\n" if block.text.endswith("\n") else ""
            context = _context_after(block)
            block = Block(block.kind, self._markers, separator, "", "", 0, block.language, context, False)
        self._open = block._replace(text=block.text + text, source=block.source + self._skipped + source)
        self._skipped = ""

    def _skip(self, source: str) -> None:
        if self._open and self._open.kind != "code":  # indented code goes on after a blank line
            self._close()
        if len(self._skipped) > PIECE_CHARACTERS:
            self._begin("paragraph", "", "")
            self._close()
        self._skipped += source

    def _close(self) -> None:
        if self._open:
            self._closed.append(self._open)
        self._open, self._fence = None, ""


def _interrupts(line: str) -> bool:
    return bool(_FENCE.match(line) or _HEADING.match(line) or nesting.RULE.match(line))


def _context_after(block: Block) -> str:
    if block.kind == "table":
        return block.context or block.text
    if block.kind != "code":
        return ""
    code = block.context + block.text
    if len(code) <= PIECE_CHARACTERS:
        return code
    # An unindented line after a blank one is seldom inside a string or a comment, so a lexer can start there.
    restart = re.search(r"\n\n(?=\S)", code[-PIECE_CHARACTERS:])
    return restart.string[restart.end() :] if restart else ""
