"""Snapshots of attached files, each in a folder of its own so that it keeps its name."""

import mimetypes
import re
import shutil
from collections.abc import Collection
from pathlib import Path

from roost.model import limits
from roost.model.chats import new_id
from roost.model.errors import RoostError
from roost.model.items import IMAGE_TYPES, Attachment, image_type

_ID = re.compile("[0-9a-f]" * len(new_id()))


def snapshot(folder: Path, file: Path, content: bytes | None) -> Attachment:
    try:
        content = _read(file) if content is None else content
        if len(content) > limits.ATTACHMENT_BYTES:
            limit = limits.ATTACHMENT_BYTES // limits.MIB
            raise RoostError(f"{file.name} is larger than {limit} MiB, the most that can be attached.")
        name = file.name.encode(errors="replace").decode()
        copy = folder / new_id() / name
        copy.parent.mkdir(parents=True)
        copy.write_bytes(content)
    except OSError as error:
        raise RoostError(f"{file.name} cannot be attached: {error.strerror}.") from error
    except ValueError as error:
        raise RoostError(f"{file.name!r} cannot be attached: no file can have that name.") from error
    return Attachment(name, str(copy), _media_type(name, content), len(content))


def id_of(path: str) -> str | None:
    """None for a path that is not a snapshot's."""
    holder = Path(path).parent.name
    return holder if _ID.fullmatch(holder) else None


def remove_all_but(folder: Path, kept: Collection[str]) -> None:
    # By the snapshot's own id, which stays the same if the data folder is moved.
    kept_ids = set(map(id_of, kept))
    for holder in folder.glob("*"):
        if _ID.fullmatch(holder.name) and holder.name not in kept_ids:
            shutil.rmtree(holder, ignore_errors=True)


def _read(file: Path) -> bytes:
    if file.exists() and not file.is_file():
        raise RoostError(f"{file.name} is not a file. Attach the files themselves, or name it with @.")
    with file.open("rb") as source:
        return source.read(limits.ATTACHMENT_BYTES + 1)


def _media_type(name: str, content: bytes) -> str:
    if image := image_type(content):
        return image
    guess = mimetypes.guess_type(name)[0]
    return guess if guess and guess not in IMAGE_TYPES else "application/octet-stream"
