"""Reading files that an agent names. This blocks, so it runs off the loop."""

import base64
from pathlib import Path

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.items import Attachment


def read_if_modest(path: str) -> bytes | None:
    """None for what is missing, unreadable, huge, or not a plain file: reading a pipe might never end."""
    try:
        file = Path(path)
        return (
            file.read_bytes() if file.is_file() and file.stat().st_size <= limits.ATTACHMENT_BYTES else None
        )
    except (OSError, ValueError):
        return None


def as_base64(attachment: Attachment) -> str:
    return base64.b64encode(attached_bytes(attachment)).decode()


def attached_bytes(attachment: Attachment) -> bytes:
    try:
        return Path(attachment.path).read_bytes()
    except OSError as error:
        raise RoostError(f"The attachment {attachment.name} cannot be read.", str(error)) from error
