"""Approvals and questions: which ones a person must answer, and that each is answered once."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePath

from roost.model import limits
from roost.model.chats import Access, Approve, Chat, Project, Turn, first_line, new_id
from roost.model.decisions import Answer, Decision, DecisionStatus, Request, RequestKind
from roost.model.errors import RoostError
from roost.model.operations.chatting import AlwaysAllow, AnswerDecision, ListDecisions
from roost.model.operations.permitting import AddRule, RevokeRule, SetLevel
from roost.model.permissions import Rule, plain_words, rules_for, unwrapped
from roost.runtime.chats import Chats
from roost.runtime.handlers import handles
from roost.runtime.journal import Journal
from roost.runtime.outside import outside
from roost.runtime.permitting import is_permitted, words_for_rules
from roost.runtime.preferences import Preferences
from roost.runtime.projects import Projects
from roost.runtime.workers.standing import refusal_for

# Dots that end a later word are the command's own, as in `go test ./...` and `git diff main...`.
_AND_MORE = re.compile(r"(.*\s|[\w-]*)(?:\.\.\.|…)")

_VERBS = {
    RequestKind.COMMAND: "Run",
    RequestKind.READ: "Read",
    RequestKind.WEB: "Fetch",
    RequestKind.TOOL: "Use",
    RequestKind.PLAN: "Follow the plan:",
}


@dataclass(frozen=True)
class _Pending:
    decision: Decision
    on_answer: Callable[[Answer], None]


class Decisions:
    def __init__(self, chats: Chats, projects: Projects, journal: Journal, preferences: Preferences) -> None:
        self._preferences = preferences
        self._projects = projects
        self._chats = chats
        self._journal = journal
        self._pending: dict[str, _Pending] = {}

    def waiting_in(self, chat: str) -> list[Decision]:
        return [each.decision for each in self._pending.values() if each.decision.chat == chat]

    def open(self, turn: Turn, request: Request, on_answer: Callable[[Answer], None]) -> Decision:
        """Answer by a standing rule if one applies; otherwise the decision waits for a person."""
        chat = self._chats[turn.chat]
        request = replace(request, outside=outside(request, chat, list(self._chats)))
        decision = Decision(new_id(), chat.id, turn.id, _title(request, chat), request, time.time())
        if not chat.is_private:  # a rule is saved with the project, and has the command's words
            decision = replace(decision, offers=rules_for(words_for_rules(request, chat)))
        project = self._projects.get(chat.project)
        answer = refusal_for(request, chat, self._preferences.current)
        answer = answer or standing_answer(request, turn, chat, project, len(self.waiting_in(chat.id)))
        if answer:
            decision = _answered(decision, answer)
            self._journal.save(decision)
            on_answer(answer)
        else:
            self._pending[decision.id] = _Pending(decision, on_answer)
            self._journal.save(decision)
        return decision

    def expire(self, decision_id: str) -> None:
        if pending := self._pending.pop(decision_id, None):
            self._journal.save(replace(pending.decision, status=DecisionStatus.EXPIRED))

    @handles
    async def _list(self, _: ListDecisions) -> list[Decision]:
        return [each.decision for each in self._pending.values()]

    @handles
    async def _answer(self, given: AnswerDecision) -> None:
        if given.decision not in self._pending:
            raise RoostError(f"No decision {given.decision} is waiting. It may have been answered already.")
        _check_replies(self._pending[given.decision].decision.request, given.answer)
        self._settle(given.decision, given.answer)
        await self._journal.settled()

    @handles
    async def _always_allow(self, always: AlwaysAllow) -> None:
        self._chats.update(always.chat, always_allow=always.on)
        for decision in self.waiting_in(always.chat):
            if always.on and not decision.request.needs_a_person:
                self._settle(decision.id, Answer(allow=True))
        await self._journal.settled()

    @handles
    async def _set_level(self, change: SetLevel) -> None:
        await self._permit(change.folder, level=change.level)

    @handles
    async def _add_rule(self, add: AddRule) -> Rule:
        dotted = _AND_MORE.fullmatch(add.command.strip())
        if len(command := (dotted[1] if dotted else add.command).strip()) > limits.RULE_CHARACTERS:
            raise RoostError(f"A rule can have at most {limits.RULE_CHARACTERS:,} characters.")
        if not (words := plain_words(command)):
            raise RoostError("A rule is one simple command, without chaining, substitution or redirection.")
        rule = Rule(words, add.prefix or bool(dotted))
        await self._permit(add.folder, rules=tuple(dict.fromkeys([*self._rules(add.folder), rule])))
        return rule

    @handles
    async def _revoke_rule(self, revoke: RevokeRule) -> None:
        if revoke.rule not in (rules := self._rules(revoke.folder)):
            raise RoostError(f"{revoke.folder} has no rule {revoke.rule.text}")
        await self._permit(revoke.folder, rules=tuple(each for each in rules if each != revoke.rule))

    def _rules(self, folder: str) -> tuple[Rule, ...]:
        return project.rules if (project := self._projects.get(folder)) else ()

    async def _permit(self, folder: str, **changes: object) -> None:
        self._projects.update(folder, **changes)
        await self._journal.commit()
        for decision in [each.decision for each in self._pending.values()]:
            chat = self._chats[decision.chat]
            if decision.id in self._pending and is_permitted(
                decision.request, chat, self._projects.get(chat.project)
            ):
                self._settle(decision.id, Answer(allow=True))
        await self._journal.settled()

    def _settle(self, decision_id: str, answer: Answer) -> None:
        pending = self._pending.pop(decision_id)
        self._journal.save(_answered(pending.decision, answer))
        pending.on_answer(answer)


def standing_answer(
    request: Request, turn: Turn, chat: Chat, project: Project | None, waiting: int
) -> Answer | None:
    """The answer that needs no person, if there is one. Refusals come first."""
    if request.kind.may_write and turn.access is Access.READ_ONLY:
        return Answer(False, "This turn is read-only, so nothing may be written or escalated.")
    if turn.approve is Approve.NONE:
        return Answer(False, "Nobody is here to answer, so every request in this turn is declined.")
    if (chat.always_allow or turn.approve is Approve.ALL) and not request.needs_a_person:
        return Answer(True)
    if is_permitted(request, chat, project):
        return Answer(True)
    if waiting >= limits.PENDING_DECISIONS:
        return Answer(
            False, f"{limits.PENDING_DECISIONS} requests already wait for the user. Ask again later."
        )
    return None


def _answered(decision: Decision, answer: Answer) -> Decision:
    return replace(decision, status=DecisionStatus.ALLOWED if answer.allow else DecisionStatus.DENIED)


def _check_replies(request: Request, answer: Answer) -> None:
    for question in request.questions if answer.allow else ():
        replies = [reply for reply in answer.replies.get(question.id, ()) if reply.strip()]
        if not replies:
            raise RoostError(f"This question needs a reply: {question.text}")


def _title(request: Request, chat: Chat) -> str:
    if request.questions:
        return first_line(request.questions[0].text, 200)
    names = [
        " to ".join(_from(chat.folder, path) for path in (each.path, each.moved_to) if path)
        for each in request.changes
    ]
    subject = ", ".join(names) or " ⏎ ".join(unwrapped(request.subject)[:1000].strip().splitlines())
    warning = "Outside the chat's folder: " if request.outside else ""
    verb = request.edit_verb if request.kind is RequestKind.EDIT else _VERBS.get(request.kind, "Answer")
    return first_line(f"{warning}{verb} {subject}", 200)


def _from(folder: str, path: str) -> str:
    return str(PurePath(path).relative_to(folder)) if PurePath(path).is_relative_to(folder) else path
