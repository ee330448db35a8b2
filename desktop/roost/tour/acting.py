"""Plays beats of the story as ACP updates. The reads, edits and commands are real."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from roost.tour.client import Client, Message, Refused
from roost.tour.story import Ask, Beat, Edit, Read, Resolve, Run, Say

_ACTION_SECONDS, _PHRASE_SECONDS = 0.15, 0.02  # so that the eye can follow
_PHRASE = re.compile(r"(?:\s*\S+){1,3}")
_MARKER = re.compile(r"^(?:<{7} .*|={7}|>{7} .*)\n", re.MULTILINE)
_ANSWERS = [
    {"optionId": "allow", "name": "Allow", "kind": "allow_once"},
    {"optionId": "deny", "name": "Deny", "kind": "reject_once"},
]


class Actor:
    """For one turn."""

    def __init__(self, client: Client, session: str, folder: Path) -> None:
        self._client, self._session, self._folder = client, session, folder
        self._answer = ""
        self._has_just_spoken = False

    def play(self, beats: Iterable[Beat]) -> None:
        try:
            for beat in beats:
                self._play(beat)
        except Refused as refusal:
            self._say(f"My script cannot go on. {refusal}")

    def _play(self, beat: Beat) -> None:
        match beat:
            case Say():
                self._say(beat.text)
            case Read():
                with self._action("read", f"Read {beat.path}", locations=[{"path": self._full(beat.path)}]):
                    self._read(beat.path)
            case Edit():
                self._edit(beat)
            case Run():
                self._say(beat.allowed if self._is_run(beat) else beat.denied)
            case Ask():
                self._answer = self._ask(beat)
            case Resolve():
                for path in self._run("git diff --name-only --relative --diff-filter=U").splitlines():
                    self._write(path, text := self._read(path), _MARKER.sub("", text))

    def _say(self, text: str) -> None:
        for phrase in _PHRASE.findall("\n\n" * self._has_just_spoken + text):
            self._update("agent_message_chunk", content={"type": "text", "text": phrase})
            self._client.pause(_PHRASE_SECONDS)
        self._has_just_spoken = True

    def _edit(self, edit: Edit) -> None:
        text, new = self._read(edit.path), Template(edit.new).safe_substitute(answer=self._answer)
        if (edit.done_if or new) in text:
            return
        if edit.old not in text:
            raise Refused(f"{edit.path} no longer reads as it expects.")
        self._write(edit.path, text, text.replace(edit.old, new, 1))

    def _is_run(self, run: Run) -> bool:
        given = {"command": run.command, "description": run.reason}
        with self._action("execute", run.command, rawInput=given) as result:
            call = {"toolCallId": result["toolCallId"]}
            reply = self._call("session/request_permission", toolCall=call, options=_ANSWERS)
            if reply["outcome"].get("optionId") != "allow":
                result["status"] = "failed"
                return False
            result["rawOutput"] = {"output": self._run(run.command), "exitCode": 0}
            return True

    def _ask(self, ask: Ask) -> str:
        options = [{"const": name, "title": name, "description": why} for name, why in ask.options.items()]
        form = {"properties": {"number": {"type": "string", "title": ask.header, "oneOf": options}}}
        reply = self._call("elicitation/create", mode="form", message=ask.text, requestedSchema=form)
        given = reply.get("content", {}).get("number", "")
        if number := re.fullmatch(r"[^0-9]*([1-9][0-9]{0,5})[^0-9]*", given):
            self._say(f"I take {number[1]}.")
            return number[1]
        self._say(ask.misunderstood if given else ask.unanswered)
        return ask.default

    def _read(self, path: str) -> str:
        return str(self._call("fs/read_text_file", path=self._full(path))["content"])

    def _write(self, path: str, old: str, new: str) -> None:
        diff = {"type": "diff", "path": self._full(path), "oldText": old, "newText": new}
        with self._action("edit", f"Edit {path}", content=[diff]):
            self._call("fs/write_text_file", path=self._full(path), content=new)

    def _run(self, command: str) -> str:
        words, nothing = shlex.split(command), subprocess.DEVNULL
        ran = subprocess.run(words, cwd=self._folder, stdin=nothing, capture_output=True, text=True)
        if ran.returncode:
            raise Refused(f"`{command}` failed: {ran.stderr}")
        return ran.stdout

    @contextmanager
    def _action(self, kind: str, title: str, **details: object) -> Iterator[Message]:
        """Gives the update that ends it, to add to."""
        result = {"toolCallId": (key := os.urandom(6).hex()), "status": "completed"}
        self._has_just_spoken = False
        self._update("tool_call", toolCallId=key, kind=kind, title=title, status="pending", **details)
        self._client.pause(_ACTION_SECONDS)
        try:
            yield result
        except Refused:
            self._update("tool_call_update", toolCallId=key, status="failed")
            raise
        self._update("tool_call_update", **result)

    def _full(self, path: str) -> str:
        return str(self._folder / path)

    def _call(self, method: str, **params: object) -> Message:
        return self._client.call(method, sessionId=self._session, **params)

    def _update(self, kind: str, /, **fields: object) -> None:
        update = {"sessionUpdate": kind, **fields}
        self._client.send(method="session/update", params={"sessionId": self._session, "update": update})
