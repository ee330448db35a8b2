"""A project's standing instructions, from the top of its checkout down to a chat's folder."""

from pathlib import Path

from roost.knowledge.documents import named, read_document
from roost.model import limits
from roost.model.errors import RoostError
from roost.model.knowledge import Document, Guidance
from roost.workspace.checkouts import checkout_of

_PLACES = (
    ("", "AGENTS.md"),
    ("", "CLAUDE.md"),
    (".claude", "CLAUDE.md"),
    ("", "MOCHI.md"),
    (".mochi", "MOCHI.md"),
)


def instructions_for(folder: Path) -> Guidance:
    top = checkout_of(folder)
    nearest_first = [each for each in (folder, *folder.parents) if each.is_relative_to(top)]
    files = [file for each in nearest_first for inner, name in _PLACES for file in named(each / inner, name)]
    documents, problems, seen = [], [], {""}
    room = limits.INSTRUCTION_CHARACTERS
    for file in files:
        try:
            text = read_document(file, top)
        except RoostError as error:
            problems.append(str(error))
            continue
        if text in seen:  # one is often a copy of another, or a link to it
            continue
        seen.add(text)
        if len(text) > room:
            problems.append(
                f"{file} is cut: instructions may have {limits.INSTRUCTION_CHARACTERS:,} characters."
            )
        if text := text[:room]:
            documents.append(Document(str(file.relative_to(top)), str(file), text))
        room -= len(text)
    return Guidance(instructions=tuple(reversed(documents)), problems=tuple(problems))
