"""Claude Code's approvals and questions, and the form in which it takes each answer."""

import os
from dataclasses import replace

from roost.agents.claude import wire
from roost.agents.claude.tools import kind_and_subject
from roost.agents.diffs import hunks
from roost.agents.files import read_if_modest
from roost.agents.shapes import as_json, parse_each, text_at
from roost.agents.wording import REQUEST_KINDS
from roost.host.json_lines import Message
from roost.model.decisions import Answer, Option, Question, Request, RequestKind
from roost.model.items import ActionKind, ChangeKind, FileChange


def read_request(asked: wire.Permission, raw: Message, folder: str) -> Request:
    """This reads the file that an edit would change, so it runs off the loop."""
    tool, arguments = asked.tool_name, asked.input
    reason = text_at(arguments, "description") or text_at(raw, "decision_reason")
    request = Request(RequestKind.TOOL, tool, folder, reason, raw=as_json(raw))
    if tool == "AskUserQuestion":
        questions = tuple(map(_question, parse_each(arguments.get("questions"), wire.Question)))
        return replace(request, kind=RequestKind.QUESTION, subject="", questions=questions)
    if tool == "ExitPlanMode":
        return replace(request, kind=RequestKind.PLAN, subject=text_at(arguments, "plan"))
    action, subject = kind_and_subject(tool, arguments, folder)
    if action not in REQUEST_KINDS:
        return request
    if action is ActionKind.SEARCH:
        subject = text_at(arguments, "path") or subject
    changes = (_proposed(tool, subject, arguments),) if tool in ("Edit", "Write") else ()
    request = replace(request, kind=REQUEST_KINDS[action], subject=subject, changes=changes)
    if action is ActionKind.EDIT:
        return replace(request, writes=(text_at(arguments, "file_path") or subject,))
    return replace(request, blocked_path=text_at(raw, "blocked_path"))


def response(asked: wire.Permission, answer: Answer) -> Message:
    if not answer.allow:
        reason = f" The reason: {answer.reason}" if answer.reason else ""
        return {"behavior": "deny", "message": f"The user declined this request.{reason}"}
    replies = {question: ", ".join(chosen) for question, chosen in answer.replies.items()}
    is_question = asked.tool_name == "AskUserQuestion"
    return {"behavior": "allow", "updatedInput": asked.input | ({"answers": replies} if is_question else {})}


def _question(asked: wire.Question) -> Question:
    options = tuple(Option(option.label, option.description) for option in asked.options)
    # Claude Code knows a question by its text.
    return Question(asked.question, asked.question, asked.header, options, asked.multi_select)


def _proposed(tool: str, path: str, arguments: Message) -> FileChange:
    kind = ChangeKind.UPDATE if os.path.lexists(path) else ChangeKind.ADD
    before = (read_if_modest(path) or b"").decode(errors="replace")
    if tool == "Write":
        return FileChange(path, kind, hunks(before, text_at(arguments, "content")))
    old, new = text_at(arguments, "old_string"), text_at(arguments, "new_string")
    if not old or old not in before:  # Claude Code also matches loosely, for example across line endings
        return FileChange(path, kind, hunks(old and f"{old}\n", new and f"{new}\n"))
    after = before.replace(old, new, -1 if arguments.get("replace_all") else 1)
    return FileChange(path, kind, hunks(before, after))
