"""The tools that only look. They ask no approval, so they too stay inside the chat's folder."""

import asyncio
import io
import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath
from typing import Annotated

from msgspec import Meta

from roost.agents.builtin.entries import Image
from roost.agents.builtin.tools.act import Act, Tool
from roost.agents.builtin.tools.texts import current
from roost.agents.builtin.workplace import Workplace
from roost.agents.wording import relative
from roost.model.errors import RoostError
from roost.model.items import ActionKind, image_type
from roost.workspace.checkouts import files_of
from roost.workspace.edits import confined
from roost.workspace.git import Git, shown
from roost.workspace.patterns import fits, globs_in
from roost.workspace.searching import search

Start = Annotated[int, Meta(ge=1, description="Where the page begins, from 1.")]
_FOOTER = 200


class ReadFile(Tool):
    """Read a page of a text file, each line after its number and a tab, or look at an image."""

    name, kind = "read_file", ActionKind.READ
    path: str
    start: Start = 1
    lines: Annotated[int, Meta(ge=1)] = 2000

    def label(self, folder: str) -> str:
        return f"Read {relative(self.path, folder)}"

    async def run(self, act: Act) -> str:
        found = await current(act.place, await asyncio.to_thread(_readable, act.place, self.path))
        if not found.exists:
            raise RoostError(f"{self.path} does not exist.")
        act.show(paths=(str(found.file),))
        act.versions[str(found.file)] = await asyncio.to_thread(lambda: found.version)
        if found.on_disk and (media_type := image_type(found.on_disk)):
            if act.turn.options.no_images:
                raise RoostError(f"{self.path} is an image, and this model takes only text.")
            act.images = (Image(media_type, found.on_disk),)
            return f"{self.path} is this image."
        text = await asyncio.to_thread(lambda: self._page(found.text, act.room))
        return text + "\n[This is the editor's text, which is not saved.]" * (found.unsaved is not None)

    def _page(self, text: str, room: int) -> str:
        lines = enumerate(io.StringIO(text, newline="\n"), 1)  # one at a time, since there may be millions
        numbered = (f"{number}\t{line}".removesuffix("\n") for number, line in lines)
        count = text.count("\n", 0, -1) + bool(text)
        return page(numbered, count, self.start, room, "lines", self.lines) or "[The file is empty.]"


class ListFiles(Tool):
    """List the files under a folder, without those that Git ignores. Deeper folders are only counted."""

    name, kind = "list_files", ActionKind.SEARCH
    path: str = "."
    depth: Annotated[int, Meta(ge=1)] = 3
    pattern: Annotated[str, Meta(description="Such as *.py. It finds files at any depth.")] = ""
    start: Start = 1

    def label(self, folder: str) -> str:
        return f"List {PurePath(relative(self.path, folder), self.pattern)}"

    async def run(self, act: Act) -> str:
        folder = await asyncio.to_thread(_readable, act.place, self.path)
        if not await asyncio.to_thread(folder.is_dir):
            raise RoostError(f"{self.path} is not a folder.")
        entries = await asyncio.to_thread(
            self._entries, folder, await files_of(str(folder), act.place.launcher)
        )
        return page(entries, len(entries), self.start, act.room, "entries") or "No files."

    def _entries(self, folder: Path, files: list[str]) -> list[str]:
        counts: dict[str, int] = {}
        globs = globs_in(self.pattern)
        for file in sorted(set(files)):
            parts = file.split("/")
            if self.pattern and not any(fits(file, f"**/{glob}") for glob in globs):
                continue
            if not self.pattern and len(parts) > self.depth:
                holder = "/".join(parts[: self.depth])
                counts[holder] = counts.get(holder, 0) + 1
            elif os.path.lexists(folder / file):  # Git still lists one that was deleted
                counts[file] = 0
        return [f"{path}/ ({count} files)" if count else path for path, count in counts.items()]


class SearchFiles(Tool):
    """Find the lines that match a POSIX extended regular expression, in files that Git does not ignore."""

    name, kind = "search_files", ActionKind.SEARCH
    pattern: Annotated[str, Meta(min_length=1)]
    path: Annotated[str, Meta(description="A file, a folder or a glob such as src/**/*.py.")] = "."
    ignore_case: bool = False
    start: Start = 1

    def label(self, folder: str) -> str:
        return f"Search for {self.pattern}"

    async def run(self, act: Act) -> str:
        place = act.place
        paths = relative(str(await asyncio.to_thread(confined, place.folder, self.path)), place.folder)
        texts = {
            file: await place.unsaved_text(str(Path(place.folder, file))) for file in place.unsaved_files()
        }
        unsaved = {file: text for file, text in texts.items() if text is not None}
        found = await search(
            place.launcher, place.folder, self.pattern, paths, unsaved, any_case=self.ignore_case
        )
        return page(found, len(found), self.start, act.room, "matches") or "No matches."


class ShowChanges(Tool):
    """Show the folder's uncommitted changes as a diff, and name its new files."""

    name, kind = "show_changes", ActionKind.READ
    start: Start = 1

    def label(self, folder: str) -> str:
        return "Read the uncommitted changes"

    async def run(self, act: Act) -> str:
        git = Git(act.place.launcher, act.place.folder)
        failure = "This folder has no Git commit to compare with."
        diff = await git.must(
            failure, "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--relative", "HEAD"
        )
        new = await git.must(failure, "ls-files", "-z", "--others", "--exclude-standard")
        lines = [*(f"New file: {shown(name)}" for name in new.names), *shown(diff.text).splitlines()]
        return page(lines, len(lines), self.start, act.room, "lines") or "Nothing has changed."


class EditorContext(Tool):
    """Tell which files the user's editor has open, which are unsaved, and what is selected."""

    name, kind = "get_editor_context", ActionKind.READ

    def label(self, folder: str) -> str:
        return "Look at the editor"

    async def run(self, act: Act) -> str:
        return act.place.guide.editor_context()


def page(lines: Iterable[str], count: int, start: int, room: int, noun: str, most: int | None = None) -> str:
    if start > max(count, 1):
        raise RoostError(f"There are only {count} {noun}.")
    taken: list[str] = []
    room -= _FOOTER
    for line in islice(islice(lines, start - 1, None), most and min(most, count)):
        if len(line) > room:
            taken = taken or [f"{line[:room]} [The rest of this line is left out.]"]
            break
        taken.append(line)
        room -= len(line) + 1
    if (following := start + len(taken)) <= count:
        taken.append(f"[There are {count} {noun}. For more, call again with start={following}.]")
    return "\n".join(taken)


def _readable(place: Workplace, path: str) -> Path:
    for granted in place.readable if Path(path).is_absolute() else ():
        with suppress(RoostError):
            return confined(granted, path)
    return confined(place.folder, path)
