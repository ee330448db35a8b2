"""The page's words and signs for files."""

from roost.model import limits
from roost.model.changes import ChangedFile, Changes
from roost.model.items import ChangeKind
from roost.model.review import FileDiff
from roost.model.text import counted, printable
from roost.ui.wording import Sign

READING = "Reading the changes…"
_KINDS = {
    ChangeKind.ADD: Sign("Added", "file-plus", "ok"),
    ChangeKind.DELETE: Sign("Deleted", "file-minus", "error"),
    ChangeKind.UPDATE: Sign("Changed", "file-diff"),
}
_MODES = {"100644": "plain file", "100755": "executable", "120000": "symbolic link", "160000": "submodule"}


def one_line(path: str) -> str:
    return printable(path.replace("\n", "\\n").replace("\t", "\\t"))


def sign_of(file: ChangedFile) -> Sign:
    return Sign("Renamed", "file-output", "link") if file.old_path else _KINDS[file.kind]


def size_of(changes: Changes) -> str:
    files = changes.files
    added, removed = sum(file.added for file in files), sum(file.removed for file in files)
    return counted(len(files), "file") + f"  +{added:,} −{removed:,}" * changes.is_counted


def facts_of(file: ChangedFile) -> list[str]:
    """What its lines do not tell."""
    facts = [f"renamed from {one_line(file.old_path)}"] if file.old_path else []
    old, new = _MODES.get(file.old_mode), _MODES.get(file.new_mode)
    if old and new and old != new:
        facts.append(f"{old} → {new}")
    elif (mode := new or old) and mode != _MODES["100644"]:
        facts.append(mode)
    return facts


def without_lines(file: ChangedFile, diff: FileDiff) -> tuple[Sign, str]:
    if diff.sizes:
        present = zip(diff.sizes, (file.old_blob, file.new_blob), strict=True)
        sizes = " → ".join(counted(size, "byte") for size, blob in present if blob)
        title = "Too large to show" if max(diff.sizes) > limits.DIFF_FILE_BYTES else "Binary file"
        return sign_of(file)._replace(word=title), f"{sign_of(file).word}: {sizes}"
    if file.old_blob == file.new_blob:
        return sign_of(file)._replace(word="The contents are the same"), " · ".join(facts_of(file))
    return sign_of(file)._replace(word="Empty file"), sign_of(file).word
