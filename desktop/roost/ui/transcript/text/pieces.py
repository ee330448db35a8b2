"""Cuts text into pieces that are each quick to lay out."""

PIECE_CHARACTERS = 2000
PIECE_LINES = 16
_MOST_PIECES = 8000


def line_end(text: str, start: int) -> int | None:
    """Where the line at `start` ends, or is cut for its length. None while it is short and unfinished."""
    limit = start + PIECE_CHARACTERS
    if end := text.find("\n", start, limit) + 1:
        return end
    if len(text) < limit:
        return None
    return text.rfind(" ", limit - PIECE_CHARACTERS // 10, limit) + 1 or limit


def cut(text: str) -> list[str]:
    """Pieces that give the text back when joined."""
    most_lines = max(PIECE_LINES, text.count("\n") // _MOST_PIECES)
    pieces = []
    start = 0
    while start < len(text):
        window = text[start : start + PIECE_CHARACTERS]
        lines = window.split("\n", most_lines)
        if len(lines) <= most_lines and len(window) < PIECE_CHARACTERS:
            end = len(text)
        elif len(lines) > 1:
            end = start + len(window) - len(lines[-1])
        else:
            end = line_end(text, start) or len(text)
        pieces.append(text[start:end])
        start = end
    return pieces


def estimate_lines(text: str) -> int:
    return text.count("\n", 0, -1) + 1 + len(text) // 120
