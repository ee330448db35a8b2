"""Looking for what a private chat may have left behind."""

from contextlib import suppress


def files_with(folder, *words):
    """In their bytes or their names, whatever the case, since the search index folds it."""
    found = []
    for file in folder.rglob("*"):
        with suppress(FileNotFoundError):
            content = bytes(file.relative_to(folder)) + (file.read_bytes() if file.is_file() else b"")
            if any(word.lower().encode() in content.lower() for word in words):
                found.append(str(file.relative_to(folder)))
    return found
