"""Reading files that an agent names. This blocks, so it runs off the loop."""

from pathlib import Path

from roost.model import limits


def read_if_modest(path: str) -> bytes | None:
    """None for what is missing, unreadable, huge, or not a plain file: reading a pipe might never end."""
    try:
        file = Path(path)
        return (
            file.read_bytes() if file.is_file() and file.stat().st_size <= limits.ATTACHMENT_BYTES else None
        )
    except (OSError, ValueError):
        return None
