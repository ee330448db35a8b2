"""Hover, go-to-definition and the outline of a kvx file, from its text as the editor has it."""

import asyncio
import os
import posixpath
from contextlib import suppress
from pathlib import Path

from lsprotocol import types

from roost.api.lsp.documents import Document, Documents
from roost.api.lsp.hovering import Hovering, Tip
from roost.api.lsp.kvx_keys import meaning
from roost.api.lsp.link import Link
from roost.api.lsp.navigation import Navigation
from roost.api.lsp.text import TOP
from roost.model.errors import RoostError
from roost.model.kvx import Entry, KvxFile, Section, Word
from roost.model.operations.planning import InspectKvx, ReadBoard

_KINDS = {"task": types.SymbolKind.Event, "req": types.SymbolKind.Interface}


class Kvx:
    def __init__(self, link: Link, documents: Documents, navigation: Navigation, hovering: Hovering) -> None:
        self._link = link
        self._documents = documents
        self._navigation = navigation
        self._hovering = hovering

    async def parsed(self, document: Document) -> KvxFile:
        return await self._link.run(InspectKvx(document.path, "\n".join(document.lines)))

    async def tip(self, document: Document, at: types.Position) -> Tip | None:
        file, text = await self.parsed(document), self._documents.text(document)
        section, entry, word = _under(file, at.line + 1, text.column(at))
        if not section:
            return None
        if not entry:
            said = [*await self._of_task(document, section), meaning(document.path, section.kind)]
            return Tip(said, text.whole_line(at.line)) if any(said) else None
        if word and (said := await self._of_word(document, file, section, entry.key, word.text)):
            return Tip(said, text.span(at.line, word.start, word.end))
        about = meaning(document.path, section.kind, entry.key)
        return Tip([f"{entry.key}: {about}"]) if about and text.column(at) <= entry.end else None

    async def definition(self, document: Document, at: types.Position) -> list[types.Location]:
        file, text = await self.parsed(document), self._documents.text(document)
        section, entry, word = _under(file, at.line + 1, text.column(at))
        if not (section and entry and word):
            return []
        match section.kind, entry.key:
            case "task", "requires" if task := _section(file, f"task.{word.text}"):
                return [types.Location(text.uri, text.whole_line(task.line - 1))]
            case "task", "reqs" if found := criteria(file).get(word.text):
                return [types.Location(text.uri, text.whole_line(found[1].line - 1))]
            case "task", "symbols":
                root = await self._link.root_of(document.path)
                symbols = await self._navigation.named(root, word.text)
                return [place for _, place in await self._navigation.placed(root, symbols)]
            case "task", "touches":
                return await self._file_in((await self._link.root_of(document.path)).folder, word.text)
            case "meta", "active_feature":
                return await self._file_in(posixpath.dirname(document.path), f"{word.text}/spec.kvx")
        return []

    async def outline(self, document: Document) -> list[types.DocumentSymbol]:
        """[task.1.2] is under [task.1], where it follows that."""
        text, top = self._documents.text(document), list[types.DocumentSymbol]()
        sections = [each for each in (await self.parsed(document)).sections if each.name]
        stops = [*(each.line - 1 for each in sections), len(text.lines)][1:]
        above: list[tuple[str, types.DocumentSymbol]] = []
        for section, stop in zip(sections, stops, strict=True):
            header = text.whole_line(section.line - 1)
            whole = types.Range(header.start, text.position(stop - 1))
            name = f"{section.name} {section.text('title')}".strip()
            kind = _KINDS.get(section.kind, types.SymbolKind.Namespace)
            node = types.DocumentSymbol(name, kind, whole, header, section.text("status") or None)
            above = [each for each in above if section.name.startswith(f"{each[0]}.")]
            for _, holder in above:
                holder.range = types.Range(holder.range.start, whole.end)
            if above:
                above[-1][1].children = [*(above[-1][1].children or ()), node]
            else:
                top.append(node)
            above.append((section.name, node))
        return top

    async def _of_word(
        self, document: Document, file: KvxFile, section: Section, key: str, word: str
    ) -> list[str]:
        match section.kind, key:
            case "task", "requires" if task := _section(file, f"task.{word}"):
                return await self._of_task(document, task)
            case "task", "reqs" if found := criteria(file).get(word):
                return [f"Requirement {found[0].id}: {found[0].text('title')}", found[1].text]
            case "task", "symbols":
                with suppress(RoostError):  # the key's meaning needs no trust
                    root = await self._link.root_of(document.path)
                    symbols = await self._navigation.named(root, word)
                    return await self._hovering.describe(root, symbols) or [f"{word} is not defined yet."]
        return []

    async def _of_task(self, document: Document, section: Section) -> list[str]:
        if section.kind != "task" or not section.id:
            return []
        said = [f"Task {section.id}: {section.text('title')}"]
        if not (wave := section.text("wave")):
            return said
        status, obstacle = section.text("status") or "pending", ""
        with suppress(RoostError):
            # In a worktree, this file's statuses are as old as the branch.
            root = await self._link.root_of(document.path)
            board = await self._link.run(ReadBoard(root.project))
            is_active = board.plan and posixpath.join(root.folder, board.plan.path) == document.path
            if is_active and board.plan and (task := board.plan.task(section.id)):
                status, obstacle = task.status.words, board.obstacles.get(task.id, "")
        return [*said, f"Wave {wave}, {status}. {obstacle}".strip()]

    async def _file_in(self, folder: str, path: str) -> list[types.Location]:
        def find() -> str | None:
            with suppress(OSError, ValueError):
                file = Path(os.path.realpath(Path(folder, path)))
                return str(file) if file.is_relative_to(folder) and file.is_file() else None
            return None

        file = await asyncio.to_thread(find)
        return [types.Location(self._documents.uri_of(file), TOP)] if file else []


def criteria(file: KvxFile) -> dict[str, tuple[Section, Entry]]:
    return {
        f"{section.id}.{key.removeprefix('ac_')}": (section, entry)
        for section in file.of_kind("req")
        for key, entry in section.entries.items()
        if key.startswith("ac_")
    }


def _section(file: KvxFile, name: str) -> Section | None:
    return next((each for each in file.sections if each.name == name), None)


def _under(file: KvxFile, line: int, column: int) -> tuple[Section | None, Entry | None, Word | None]:
    for section in file.sections:
        for entry in section.entries.values():
            if entry.line == line:
                return (
                    section,
                    entry,
                    next((each for each in entry.words if each.start <= column <= each.end), None),
                )
        if section.line == line:
            return section, None, None
    return None, None, None
