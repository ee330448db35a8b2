"""Skills: folders with a SKILL.md, of which only those that bear on a task are chosen."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from roost.host.folders import bundled
from roost.host.front_matter import split_front_matter
from roost.knowledge.documents import entries, named, read_document
from roost.model import limits
from roost.model.errors import RoostError
from roost.model.knowledge import Document, Guidance, Role
from roost.workspace.checkouts import checkout_of

_IN_A_PROJECT = (".claude/skills", ".agents/skills", ".roost/skills")
_MOST = 3
_ENOUGH = 3  # points: a skill's name or a trigger, or this many words of its description
_STEM = 6
_LOOKED_AT = 20_000  # characters of a task
# Descriptions say when to use a skill in much the same words.
_FILLER = frozenset(
    re.findall(
        r"\w+",
        "about also any asked asks code does file files from have into make need needs only other project "
        "should skill such than that their them then these they this used user using want wants what when "
        "whenever where which will with work would your",
    )
)


@dataclass(frozen=True)
class _Skill:
    document: Document
    phrases: tuple[str, ...]  # its name and its triggers
    description: str
    roles: tuple[str, ...]  # none is all


def skills_for(task: str, role: Role, folder: Path, users_own: Path) -> Guidance:
    """Of two with one name, the project's replaces the user's, and the user's a bundled one."""
    skills: dict[str, _Skill] = {}
    problems: list[str] = []
    for file, within in _files(folder, users_own):
        try:
            skill = _parse(file, read_document(file, within))
            skills[skill.document.name.casefold()] = skill
        except RoostError as error:
            problems.append(str(error))
    task = task[:_LOOKED_AT]
    points = {name: _points(skill, task, role) for name, skill in skills.items()}
    relevant = sorted((name for name in skills if points[name] >= _ENOUGH), key=lambda name: -points[name])
    chosen, room = [], limits.SKILL_CHARACTERS
    for document in (skills[name].document for name in relevant[:_MOST]):
        if len(document.text) > room:
            problems.append(
                f"{document.path} is left out: skills may have {limits.SKILL_CHARACTERS:,} characters."
            )
        else:
            chosen.append(document)
            room -= len(document.text)
    return Guidance(skills=tuple(chosen), problems=tuple(problems))


def _files(folder: Path, users_own: Path) -> Iterator[tuple[Path, Path | None]]:
    top = checkout_of(folder)
    places: dict[Path, Path | None] = {bundled("resources") / "skills": None, users_own: None}
    places |= {each / inner: top for each in (top, folder) for inner in _IN_A_PROJECT}
    for place, within in places.items():
        yield from ((file, within) for skill in entries(place) for file in named(skill, "SKILL.md"))


def _parse(file: Path, text: str) -> _Skill:
    fields, body = split_front_matter(text)
    if not body:
        raise RoostError(f"{file} is left out: it is empty.")
    name = fields.get("name") or file.parent.name
    phrases = (name, *_listed(fields.get("triggers", "")))
    roles = _listed(fields.get("roles", "").casefold())
    if unknown := set(roles) - set(Role):
        raise RoostError(f"{file} is left out: {min(unknown)} is not one of the roles {', '.join(Role)}.")
    return _Skill(Document(name, str(file), body), phrases, fields.get("description", ""), roles)


def _points(skill: _Skill, task: str, role: Role) -> int:
    if skill.roles and role not in skill.roles:
        return 0
    said = f" {' '.join(_words(task))} "
    phrases = sum(f" {' '.join(words)} " in said for words in map(_words, skill.phrases) if words)
    is_meant_for_it = role is not Role.ROOT and role in skill.roles
    return (phrases + is_meant_for_it) * _ENOUGH + len(_topics(skill.description) & _topics(task))


def _listed(value: str) -> tuple[str, ...]:
    return tuple(filter(None, (each.strip(" []\"'") for each in value.split(","))))


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") for word in re.findall(r"[^\W_]+", text.casefold())]


def _topics(text: str) -> set[str]:
    words = re.findall(r"[^\W_]{4,}", text.casefold())
    return {word.removesuffix("s")[:_STEM] for word in words if word not in _FILLER}
