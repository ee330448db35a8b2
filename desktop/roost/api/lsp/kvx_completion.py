"""Completion in a kvx file. The line under the cursor is half written, so it is read here and not parsed."""

import asyncio
import posixpath
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from lsprotocol import types

from roost.api.lsp.documents import Document, Documents
from roost.api.lsp.kvx import Kvx, criteria
from roost.api.lsp.kvx_keys import kinds_in
from roost.api.lsp.link import Link
from roost.model.kvx import KvxFile, Section
from roost.model.operations.exploring import SearchCode
from roost.model.plans import Mode, TaskStatus
from roost.model.text import printable

TRIGGERS = ['"', "[", ",", "=", "/"]

_MOST = 200
_HEADER = re.compile(r"[\s\ufeff]*\[\s*([^\].\s]*)([^\]]*)")
_Kind = types.CompletionItemKind


class KvxCompletion:
    def __init__(self, link: Link, documents: Documents, kvx: Kvx) -> None:
        self._link = link
        self._documents = documents
        self._kvx = kvx

    async def complete(self, document: Document, at: types.Position) -> types.CompletionList:
        text = self._documents.text(document)
        line, column = text.line(at.line), text.column(at)
        before, items = line[:column], list[types.CompletionItem]()

        def offer(label: str, about: str, kind: _Kind, typed: str, written: str) -> None:
            edit = types.TextEdit(text.span(at.line, column - len(typed), column), written)
            item = types.CompletionItem(label, kind=kind, detail=printable(about) or None, text_edit=edit)
            item.filter_text, item.sort_text = label, f"{len(items):05}"
            items.append(item)

        if "#" in "".join(before.split('"')[::2]):
            return types.CompletionList(False, items)
        if header := _HEADER.match(before):
            for kind, (about, _) in (
                kinds_in(document.path).items() if header[0] == before and not header[2] else ()
            ):
                offer(kind, about, _Kind.Module, header[1], kind + "." * (kind in ("task", "req")))
            return types.CompletionList(False, items)
        file = await self._kvx.parsed(document)
        section = _section_at(file, document.lines[: at.line])
        key, equals, value = before.partition("=")
        if not equals:
            for name, about in _absent_keys(document.path, section, at.line + 1).items():
                offer(name, about, _Kind.Property, key.lstrip(), name + " = " * ("=" not in line))
            return types.CompletionList(False, items)
        key, is_quoted = key.strip().lower(), value.count('"') % 2
        typed = value.rpartition('"')[2] if is_quoted else re.split(r'[\s\[\],"]', value)[-1]
        if is_quoted or not re.search(r'["\]]\s*$', value.removesuffix(typed)):  # not right after a value
            present = set(line.split('"')[1::2]) - {typed} if "[" in value else set()
            for name, about in (await self._values(document, file, section, key, typed)).items():
                if name not in present and name.isprintable() and '"' not in name:
                    offer(name, about, _Kind.Value, typed, name if is_quoted else f'"{name}"')
        return types.CompletionList(key in ("symbols", "touches"), items)

    async def _values(
        self, document: Document, file: KvxFile, section: Section, key: str, typed: str
    ) -> dict[str, str]:
        match section.kind, key:
            case "task", "status":
                return {each.value: "" for each in TaskStatus}
            case "mode", "name":
                return {each.value: "" for each in Mode}
            case "task", "requires":
                work = (each for each in file.of_kind("task") if "wave" in each.entries)
                return {each.id: each.text("title") for each in work if each.name != section.name}
            case "task", "reqs":
                return {name: entry.text for name, (_, entry) in criteria(file).items()}
            case "task", "symbols" if typed.strip():
                root = await self._link.root_of(document.path)
                found = await self._link.run(SearchCode(typed, _MOST, workspace_root=root.folder))
                return {each.name: f"{each.kind}, {each.path}" for each in found.symbols}
            case "task", "touches":
                root = await self._link.root_of(document.path)
                return dict.fromkeys(await asyncio.to_thread(_paths, Path(root.folder), typed), "")
            case "meta", "active_feature":
                specs = await asyncio.to_thread(sorted, Path(document.path).parent.glob("*/spec.kvx"))
                return {each.parent.name: "" for each in specs}
        return {}


def _section_at(file: KvxFile, lines_above: list[str]) -> Section:
    """By the nearest header, since a section can be opened twice."""
    header = next(filter(None, map(_HEADER.match, reversed(lines_above))), None)
    return file.section(header[1].lower() + header[2].rstrip() if header else "")


def _absent_keys(path: str, section: Section, line: int) -> dict[str, str]:
    present = {key for key, entry in section.entries.items() if entry.line != line}
    keys = {}
    for key, about in kinds_in(path).get(section.kind, ("", {}))[1].items():
        if key.endswith("_N"):
            key = next(name for number in count(1) if (name := f"{key[:-1]}{number}") not in present)
        if key not in present:
            keys[key] = about
    return keys


def _paths(root: Path, typed: str) -> list[str]:
    folder, begun = posixpath.split(typed)
    with suppress(OSError, ValueError, RuntimeError):
        if (root / folder).resolve().is_relative_to(root):
            found = sorted(each for each in (root / folder).iterdir() if each.name.startswith(begun))
            shown = [each for each in found if begun or not each.name.startswith(".")][:_MOST]
            return [posixpath.join(folder, each.name) + "/" * each.is_dir() for each in shown]
    return []
