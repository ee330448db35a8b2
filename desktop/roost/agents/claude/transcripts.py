"""Claude Code's own record of its conversations. It has no call for these, so its files are read.

Everything here blocks, so it runs off the loop.
"""

import mmap
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from roost.agents import wording
from roost.agents.claude.about import INFO
from roost.agents.shapes import text_and_images, text_at
from roost.host.json_lines import Message
from roost.model.agents import PastConversation, PastEntry
from roost.model.items import ItemKind

_LONGEST_FOLDER_NAME = 200  # a longer one is cut here, and a hash is added
_TITLES = {"custom-title": "customTitle", "ai-title": "aiTitle", "summary": "summary"}  # best first
_WRAPPED = re.compile(
    r"<(system-reminder|task-notification|(?:local-)?command-\w+|bash-\w+|ide_\w+)>(.*?)</\1>", re.DOTALL
)


class Transcripts:
    def __init__(self, environment: Mapping[str, str]) -> None:
        home = Path(environment.get("HOME") or Path.home())
        config = Path(environment.get("CLAUDE_CONFIG_DIR") or home / ".claude")
        self.plans = config / "plans"
        self._projects = config / "projects"
        self.notes = (self.plans, self._projects)  # which it writes without asking

    def holds(self, session: str, uuid: str) -> bool:
        """Whether this message has reached the disk, from where the conversation can be resumed."""
        entry = re.compile(rb'"uuid":\s*"%s"' % re.escape(uuid.encode()))
        for file in self._files_of(session):
            with (
                suppress(OSError, ValueError),
                file.open("rb") as opened,
                mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ) as data,
            ):
                if entry.search(data):
                    return True
        return False

    def conversations(self, folder: str) -> list[PastConversation]:
        folder = os.path.realpath(folder)
        # JavaScript counts a character beyond the basic plane as two.
        name = re.sub(r"[^a-zA-Z0-9]", lambda found: "--" if ord(found[0]) > 0xFFFF else "-", folder)
        pattern = name if len(name) <= _LONGEST_FOLDER_NAME else f"{name[:_LONGEST_FOLDER_NAME]}*"
        found = []
        for file in self._projects.glob(f"{pattern}/*.jsonl"):
            with suppress(OSError):
                if title := _title(file, folder):
                    found.append(PastConversation(INFO.id, file.stem, title, file.stat().st_mtime))
        return sorted(found, key=lambda conversation: conversation.updated_at, reverse=True)

    def entries(self, session: str) -> list[PastEntry]:
        for file in self._files_of(session):
            with suppress(OSError):
                return [entry for record in _live_branch(file) for entry in _entries(record)]
        raise wording.forgotten(INFO, f"No transcript of {session} can be read in {self._projects}")

    def _files_of(self, session: str) -> list[Path]:
        is_an_id = re.fullmatch(r"[\w-]{1,100}", session)
        return list(self._projects.glob(f"*/{session}.jsonl")) if is_an_id else []


def _records(file: Path) -> Iterator[Message]:
    with file.open("rb") as lines:
        for line in lines:
            with suppress(ValueError, RecursionError):
                if isinstance(record := msgspec.json.decode(line), dict) and not record.get("isSidechain"):
                    yield record


def _title(file: Path, folder: str) -> str:
    """Empty for a conversation without a prompt, or of another folder whose name is stored alike."""
    titles: dict[str, str] = {}
    prompt = began_in = ""
    for record in _records(file):
        began_in = began_in or text_at(record, "cwd")
        if began_in and began_in != folder:
            return ""
        if (kind := text_at(record, "type")) in _TITLES:
            titles[kind] = text_at(record, _TITLES[kind])
        elif not prompt:
            prompt = next((entry.text for entry in _entries(record) if entry.kind is ItemKind.PROMPT), "")
    return prompt and wording.title(next(filter(None, map(titles.get, _TITLES)), prompt))


def _live_branch(file: Path) -> list[Message]:
    """A rewind leaves the abandoned messages in the file, so the chain is followed back from its end."""
    records = {uuid: record for record in _records(file) if (uuid := text_at(record, "uuid"))}
    branch, uuid = [], next(reversed(records), "")
    while record := records.pop(uuid, None):
        branch.append(record)
        uuid = text_at(record, "parentUuid") or text_at(record, "logicalParentUuid")
    return branch[::-1]


def _entries(record: Message) -> Iterator[PastEntry]:
    body, point = record.get("message"), text_at(record, "uuid") or None
    if not isinstance(body, dict) or not (text := text_and_images(body.get("content"))[0].strip()):
        return
    if record.get("type") == "assistant":
        model = text_at(body, "model") or None
        is_synthetic = model == "<synthetic>"
        yield PastEntry(
            ItemKind.NOTICE if is_synthetic else ItemKind.MESSAGE,
            text,
            None if is_synthetic else model,
            point,
        )
    elif record.get("type") == "user":
        wrapped = [
            inner.strip() for tag, inner in _WRAPPED.findall(text) if not tag.endswith(("caveat", "message"))
        ]
        typed = _WRAPPED.sub("", text).strip()
        is_injected = record.get("isMeta") or record.get("isCompactSummary")
        if is_injected or typed.startswith("[Request interrupted by user"):
            wrapped, typed = [*wrapped, typed], ""
        if note := " ".join(filter(None, wrapped)):
            yield PastEntry(ItemKind.NOTICE, note, point=point)
        if typed:
            yield PastEntry(ItemKind.PROMPT, typed, point=point)
