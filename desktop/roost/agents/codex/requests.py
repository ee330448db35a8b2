"""Codex's approvals and questions, and the form in which it takes each answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from roost.agents.codex import wire
from roost.agents.shapes import as_json, parse_each, text_at
from roost.host.json_lines import Message
from roost.model.decisions import Answer, Option, Question, Request, RequestKind
from roost.model.items import FileChange

_SPECIAL_PATHS = {"project_roots": ".", "slash_tmp": "/tmp", "tmpdir": "/tmp"}  # any other may be anywhere


@dataclass(frozen=True)
class Asking:
    request: Request
    result: Callable[[Answer], Message]


def read_request(method: str, params: Message, folder: str, changes: tuple[FileChange, ...]) -> Asking | None:
    """None for a request that Roost does not know. An edit's changes come from its item."""
    base = Request(
        RequestKind.TOOL,
        folder=text_at(params, "cwd") or folder,
        reason=text_at(params, "reason"),
        raw=as_json(params),
        writes=tuple(filter(None, _wanted_paths(params))),
    )
    match method:
        case "item/commandExecution/requestApproval":
            # Even one that only asks for the network: allowing it lets a command go on.
            command = text_at(params, "command")
            subject = command or text_at(params, "networkApprovalContext", "host")
            request = replace(base, kind=RequestKind.COMMAND, subject=subject, is_described=not command)
            return Asking(request, _decision)
        case "item/fileChange/requestApproval":
            subject = "\n".join(change.path for change in changes) or text_at(params, "grantRoot")
            return Asking(replace(base, kind=RequestKind.EDIT, subject=subject, changes=changes), _decision)
        case "item/permissions/requestApproval":
            wanted = params.get("permissions")
            request = replace(base, subject=f"More access for this turn: {as_json(wanted)}")
            return Asking(
                request, lambda answer: {"permissions": wanted if answer.allow else {}, "scope": "turn"}
            )
        case "item/tool/requestUserInput" if asked := parse_each(params.get("questions"), wire.Question):
            questions = tuple(map(_question, asked))
            return Asking(replace(base, kind=RequestKind.QUESTION, questions=questions), _replies)
        case "mcpServer/elicitation/request" if text_at(params, "_meta", "codex_approval_kind"):
            request = replace(base, subject=text_at(params, "serverName"), reason=text_at(params, "message"))
            return Asking(request, _consent)
    return None


def _wanted_paths(params: Message) -> Iterator[str]:
    yield text_at(params, "grantRoot")
    match params.get("permissions") or params.get("additionalPermissions"):
        case {"fileSystem": dict(files)}:
            yield from parse_each(files.get("write"), str)
            for entry in parse_each(files.get("entries"), dict):
                if entry.get("access") == "write":
                    special = _SPECIAL_PATHS.get(text_at(entry, "path", "value", "kind"), "/")
                    yield text_at(entry, "path", "path") or text_at(entry, "path", "pattern") or special


def _question(asked: wire.Question) -> Question:
    options = tuple(Option(option.label, option.description) for option in asked.options or ())
    return Question(asked.id, asked.question, asked.header, options, secret=asked.is_secret)


def _decision(answer: Answer) -> Message:
    return {"decision": "accept" if answer.allow else "decline"}


def _replies(answer: Answer) -> Message:
    replies = answer.replies if answer.allow else {}
    return {"answers": {question: {"answers": chosen} for question, chosen in replies.items()}}


def _consent(answer: Answer) -> Message:
    return {"action": "accept", "content": {}} if answer.allow else {"action": "decline"}
