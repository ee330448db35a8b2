"""Prompt templates: Markdown files, each named for its slash command. The user's replace the bundled ones."""

from pathlib import Path

from roost.host.folders import bundled
from roost.host.front_matter import split_front_matter
from roost.model.chats import first_line
from roost.model.operations.writing import PromptTemplate, Templates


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
    fields, text = split_front_matter(text)
    if not text:
        raise ValueError("it is empty")
    return PromptTemplate(name, fields.get("description") or first_line(text, 80), text)
