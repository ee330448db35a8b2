"""The tools that change files. Each shows its change first, and makes it only to the file as it was then."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta

from roost.agents.builtin.tools.act import Act, Tool
from roost.agents.builtin.tools.texts import Current, current, version_of
from roost.agents.builtin.workplace import HIDDEN
from roost.agents.diffs import hunks
from roost.agents.wording import relative
from roost.host.tasks import to_the_end
from roost.model import limits
from roost.model.decisions import Request, RequestKind
from roost.model.errors import RoostError
from roost.model.items import ActionKind, ChangeKind, FileChange
from roost.workspace import edits
from roost.workspace.line_ends import in_style_of, plain


class WriteFile(Tool):
    """Create a file, or replace all of one that you have read. Missing folders are made."""

    name, kind = "write_file", ActionKind.EDIT
    path: str
    content: str

    def label(self, folder: str) -> str:
        return f"Write {relative(self.path, folder)}"

    async def run(self, act: Act) -> str:
        _require_file_name(self.path)
        found = await _as_last_seen(act, self.path)
        if found.exists and found.text and not act.thread.version_of(str(found.file)):
            raise RoostError(f"{self.path} exists, and you have not read it. Read it first.")
        return await _rewrite(act, found, plain(self.content) if found.exists else self.content)


class PatchFile(Tool):
    """Replace an exact text, which must occur once in the file. Give it without line numbers."""

    name, kind = "patch_file", ActionKind.EDIT
    path: str
    old: Annotated[str, Meta(min_length=1)]
    new: str

    def label(self, folder: str) -> str:
        return f"Edit {relative(self.path, folder)}"

    async def run(self, act: Act) -> str:
        found, old = await _as_last_seen(act, self.path, must_exist=True), plain(self.old)
        text = found.text
        if (place := text.find(old)) < 0:
            raise RoostError(f"That text is not in {self.path}. Read the file, and copy the text exactly.")
        if text.find(old, place + 1) >= 0:
            raise RoostError(
                f"That text occurs more than once in {self.path}. Give more of the lines around it."
            )
        return await _rewrite(act, found, text.replace(old, plain(self.new)))


class RenameFile(Tool):
    """Move a file to a path that is free."""

    name, kind = "rename_file", ActionKind.EDIT
    path: str
    new_path: str

    def label(self, folder: str) -> str:
        return f"Rename {relative(self.path, folder)} to {relative(self.new_path, folder)}"

    async def run(self, act: Act) -> str:
        _require_file_name(self.new_path)
        folder, found = act.place.folder, await _saved(act, self.path)
        target = await asyncio.to_thread(edits.writable, folder, self.new_path, follows_link=False)
        if (await current(act.place, target)).exists and not edits.is_respelling(found.file, target):
            raise RoostError(f"{self.new_path} exists already.")
        await _approve(act, found, FileChange(str(found.file), ChangeKind.UPDATE, "", str(target)))
        await _effect(act, lambda: edits.move(folder, found.file, found.on_disk or b"", target))
        act.versions = {str(found.file): "", str(target): act.thread.version_of(str(found.file)) or ""}
        return f"Moved to {self.new_path}."


class DeleteFile(Tool):
    """Delete a file, or a folder that is empty."""

    name, kind = "delete_file", ActionKind.EDIT
    path: str

    def label(self, folder: str) -> str:
        return f"Delete {relative(self.path, folder)}"

    async def run(self, act: Act) -> str:
        folder = act.place.folder
        file = await asyncio.to_thread(edits.writable, folder, self.path, follows_link=False)
        if await asyncio.to_thread(file.is_dir):
            if file == Path(folder) or await asyncio.to_thread(lambda: any(file.iterdir())):
                raise RoostError(
                    f"{self.path} is not an empty folder within your own. Delete its files first."
                )
            await act.ask(_about_folder("Delete the empty folder", file, act, removes=True))
            await _effect(act, lambda: edits.remove_empty_folder(folder, file))
        else:
            found = await _saved(act, self.path)
            diff = await asyncio.to_thread(lambda: hunks(found.text, "") if found.is_text else "")
            await _approve(act, found, FileChange(str(file), ChangeKind.DELETE, diff), removes=True)
            await _effect(act, lambda: edits.put(folder, file, found.on_disk, None))
            act.versions[str(file)] = ""
        return "Deleted."


class MakeFolder(Tool):
    """Make a folder, and any above it."""

    name, kind = "make_folder", ActionKind.EDIT
    path: str

    def label(self, folder: str) -> str:
        return f"Make the folder {relative(self.path, folder)}"

    async def run(self, act: Act) -> str:
        new = await asyncio.to_thread(edits.writable, act.place.folder, self.path)
        if await asyncio.to_thread(new.is_dir):
            return "It exists already."
        await act.ask(_about_folder("Make the folder", new, act, removes=False))
        await _effect(act, lambda: edits.make_folder(act.place.folder, new))
        return "Made."


def _require_file_name(path: str) -> None:
    if path.endswith("/"):  # `Path` drops the slash, and the file would get the folder's name
        raise RoostError(f"{path} names a folder. Give the path of the file itself.")


async def _as_last_seen(
    act: Act, path: str, *, must_exist: bool = False, follows_link: bool = True
) -> Current:
    file = await asyncio.to_thread(edits.writable, act.place.folder, path, follows_link=follows_link)
    found = await current(act.place, file)
    if must_exist and not found.exists:
        raise RoostError(f"{path} does not exist.")
    seen = act.thread.version_of(str(file)) if found.exists else None
    if seen and seen != await asyncio.to_thread(lambda: found.version):
        raise edits.changed_since_read(file)
    return found


async def _saved(act: Act, path: str) -> Current:
    found = await _as_last_seen(act, path, must_exist=True, follows_link=False)
    if found.unsaved is not None:
        raise RoostError(f"{path} has unsaved changes in the user's editor. Ask them to save or close it.")
    return found


async def _rewrite(act: Act, found: Current, text: str) -> str:
    file, buffers, before = found.file, act.place.spec.buffers, found.text
    if text.count(HIDDEN) > before.count(HIDDEN):
        raise RoostError("That would put Roost's mark in place of a key. Patch the lines around the key.")
    if len(text.encode()) > limits.TOOL_FILE_BYTES:
        raise RoostError(f"The file would be larger than {limits.TOOL_FILE_BYTES // limits.MIB} MiB.")
    act.versions[str(file)] = version_of(plain(text))
    if found.exists and text == before:
        return "The file has that text already."
    kind = ChangeKind.UPDATE if found.exists else ChangeKind.ADD
    change = FileChange(str(file), kind, await asyncio.to_thread(hunks, before, text))
    await _approve(act, found, change, removes=bool(before.strip()) and not text.strip())
    styled = await asyncio.to_thread(in_style_of, found.written, text)
    if buffers and found.unsaved is not None and await act.place.unsaved_text(str(file)) is not None:
        await act.start()
        if not await to_the_end(buffers.edit(str(file), found.unsaved, styled)):
            raise RoostError(
                "The editor, which has unsaved changes to this file, did not answer. Read it again."
            )
        return "Changed in the user's editor, where it is not saved yet."
    if found.unsaved is not None:  # it was saved, or closed, while the approval waited
        if (found := await current(act.place, file)).text != before:
            raise edits.changed_since_read(file)
        styled = await asyncio.to_thread(in_style_of, found.written, text)
    await _effect(act, lambda: edits.put(act.place.folder, file, found.on_disk, styled.encode()))
    return "Changed." if found.exists else "Created."


async def _approve(act: Act, found: Current, change: FileChange, *, removes: bool = False) -> None:
    request = Request(RequestKind.EDIT, change.path, changes=act.show_changes(change), removes=removes)
    await act.ask(request)
    if found.unsaved is None and await act.place.unsaved_text(change.path) is not None:
        raise edits.changed_since_read(found.file)


def _about_folder(verb: str, folder: Path, act: Act, *, removes: bool) -> Request:
    act.show(paths=(str(folder),))
    request = Request(RequestKind.EDIT, f"{relative(str(folder), act.place.folder)}/", writes=(str(folder),))
    return replace(request, reason=f"{verb}.", removes=removes)


async def _effect(act: Act, change: Callable[[], None]) -> None:
    await act.start()
    await to_the_end(asyncio.to_thread(change))
