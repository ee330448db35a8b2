"""Prompt templates: Markdown files, each named for its slash command. The user's replace the bundled ones."""

import re
from pathlib import Path

from roost.host.folders import bundled
from roost.model.chats import first_line
from roost.model.operations.writing import PromptTemplate, Templates

_FRONT_MATTER = re.compile(r"---[ \t]*\n(.*?)^---[ \t]*$", re.DOTALL | re.MULTILINE)
_DESCRIPTION = re.compile(r"^description[ \t]*:(.*)$", re.IGNORECASE | re.MULTILINE)


def read_templates(own_folder: Path) -> Templates:
    usable: dict[str, PromptTemplate] = {}
    problems: dict[str, str] = {}
    for folder in (bundled("resources") / "templates", own_folder):
        seen: dict[str, Path] = {}
        for file in sorted(folder.glob("[!.]*.[mM][dD]")):
            name = "-".join(file.stem.lower().split())
            try:
                if seen.setdefault(name, file) != file:
                    raise ValueError(f"{seen[name].name} has the same name")
                usable[name] = _parse(name, file.read_text(encoding="utf-8-sig"))
            except (OSError, ValueError) as error:
                usable.pop(name, None)
                cause = "it must be saved as UTF-8" if isinstance(error, UnicodeError) else error
                problems[name] = f"The template {file} cannot be used: {cause}."
    return Templates(tuple(usable.values()), problems, str(own_folder))


def _parse(name: str, text: str) -> PromptTemplate:
    text, description = text.strip(), ""
    if front := _FRONT_MATTER.match(text):
        text = text[front.end() :].strip()
        if described := _DESCRIPTION.search(front[1]):
            description = described[1].strip().strip("\"'")
    if not text:
        raise ValueError("it is empty")
    return PromptTemplate(name, description or first_line(text, 80), text)
