"""Finding and reading the Markdown files that people write for agents. This blocks."""

from pathlib import Path

from roost.model.errors import RoostError
from roost.workspace.edits import confined, content_of
from roost.workspace.line_ends import plain


def named(folder: Path, name: str) -> list[Path]:
    """In any letter case."""
    return [each for each in entries(folder) if each.name.casefold() == name.casefold()]


def entries(folder: Path) -> list[Path]:
    try:
        return sorted(folder.iterdir())
    except OSError:  # most of the places that are looked in do not exist
        return []


def read_document(file: Path, within: Path | None) -> str:
    """A project's file stays `within` it: a link could otherwise send any file of the user's to a model."""
    try:
        real = confined(str(within), str(file)) if within else file.resolve()
        if (content := content_of(real)) is None:
            raise RoostError("It is a link to nothing.")
        return plain(content.decode()).strip()
    except UnicodeError:
        raise RoostError(f"{file} is left out: it must be saved as UTF-8.") from None
    except (OSError, RuntimeError, RoostError) as error:
        raise RoostError(f"{file} is left out: {error}") from error
