"""Terminal output: colours become theme tones, and every other escape is dropped."""

import colorsys
import re
from functools import lru_cache
from typing import Any

from roost.ui.theme.colors import Token
from roost.ui.transcript.text.pieces import cut
from roost.ui.transcript.text.runs import CODE, Run, Style

_COLOR = re.compile(r"\x1b\[([0-9;:]{0,64})m")
_OTHER = re.compile(
    r"\x1b(?!\[[0-9;:]{0,64}m)"
    r"(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)"
    r"|[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f-\x9f]"
)
_SLICE = 1 << 16  # a regular expression keeps the interpreter lock for all of its input
_TONES: tuple[Token, ...] = ("dim", "error", "ok", "waiting", "link", "code", "link", "text")
_HUES: tuple[Token, ...] = ("error", "waiting", "ok", "link", "link", "code")
_SWITCHES: dict[int, dict[str, Any]] = {
    1: {"bold": True},
    2: {"tone": "dim"},
    3: {"italic": True},
    4: {"underline": True},
    9: {"struck": True},
    23: {"italic": False},
    24: {"underline": False},
    29: {"struck": False},
    39: {"tone": "text"},
    49: {"tint": None},
    **{first + offset: {"tone": tone} for first in (30, 90) for offset, tone in enumerate(_TONES)},
    **{first + offset: {"tint": tone} for first in (40, 100) for offset, tone in enumerate(_TONES)},
}


def terminal_pieces(output: str) -> list[tuple[str, Style]]:
    """Pieces of the output that hold no escapes but colours, each with the style in force at its start."""
    pieces = []
    style = CODE
    carried = ""
    for piece in cut(_cleaned(output)):
        piece, carried = carried + piece, ""
        escape = piece.rfind("\x1b")
        if escape >= 0 and not _COLOR.match(piece, escape):
            piece, carried = piece[:escape], piece[escape:]
        pieces.append((piece, style))
        for codes in _COLOR.findall(piece, max(0, piece.rfind("\x1b[0m"))):
            style = _restyled(style, codes)
    return pieces


def terminal_runs(piece: str, style: Style) -> list[Run]:
    first, *rest = _COLOR.split(piece)
    runs = [Run(first, style)]
    for codes, text in zip(rest[::2], rest[1::2], strict=True):
        style = _restyled(style, codes)
        runs.append(Run(text, style))
    return [run for run in runs if run.text]


def without_colors(piece: str) -> str:
    return _COLOR.sub("", piece)


def plain_output(output: str) -> str:
    """As a terminal would leave it, without the colours."""
    return "".join(without_colors(piece) for piece, _ in terminal_pieces(output))


def _cleaned(output: str) -> str:
    parts = []
    start = 0
    while start < len(output):
        end = output.find("\n", start + _SLICE) + 1 or len(output)
        part = _OTHER.sub("", output[start:end])
        if "\r" in part:  # a progress bar redraws its line: the last drawing stands
            part = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in part.split("\n"))
        parts.append(part)
        start = end
    return "".join(parts)


@lru_cache(maxsize=1024)
def _restyled(style: Style, codes: str) -> Style:
    numbers = (int(code or 0) for code in re.split("::?|;", codes))
    for number in numbers:
        if number == 0:
            style = CODE
        elif number == 22:
            style = style._replace(bold=False, tone="text" if style.tone == "dim" else style.tone)
        elif number in (38, 48):
            if next(numbers, 0) == 5:
                tone = _indexed(next(numbers, 0))
            else:
                tone = _nearest(next(numbers, 0), next(numbers, 0), next(numbers, 0))
            style = style._replace(tone=tone) if number == 38 else style._replace(tint=tone)
        else:
            style = style._replace(**_SWITCHES.get(number, {}))
    return style


def _indexed(index: int) -> Token:
    if index < 16:
        return _TONES[index % 8]
    if index >= 232:
        return "dim" if index < 248 else "text"
    cube = index - 16
    return _nearest(cube // 36 * 51, cube // 6 % 6 * 51, cube % 6 * 51)


def _nearest(red: int, green: int, blue: int) -> Token:
    """A program's own colours were chosen for some other background, so only their hue is kept."""
    hue, saturation, value = colorsys.rgb_to_hsv(red, green, blue)
    if saturation < 0.2:
        return "dim" if value < 170 else "text"
    return _HUES[round(hue * 6) % 6]
