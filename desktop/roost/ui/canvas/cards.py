"""Turns a chat into its card on the canvas and its row in the list."""

import time
from collections.abc import Mapping
from functools import partial

from roost.model.chats import Access, Chat, TurnStatus
from roost.model.worktrees import Branch
from roost.ui.canvas import outlook, wording
from roost.ui.canvas.deeds import deeds_of
from roost.ui.canvas.faces import Cell, Face, Picture, Row, Shape, dotted, plain
from roost.ui.canvas.survey import Survey
from roost.ui.chat.actions import ChatActions
from roost.ui.chat.task_facts import stray_warning
from roost.ui.link import Link
from roost.ui.workers.words import owner_name


class Cards:
    """Those of one project."""

    def __init__(
        self,
        picture: Picture,
        project: str,
        branches: Mapping[str, Branch],
        link: Link,
        survey: Survey,
        actions: ChatActions,
    ) -> None:
        self._picture, self._project, self._branches = picture, project, branches
        self._link, self._survey, self._actions = link, survey, actions

    def add(self, chat: Chat, branch: Face | None) -> None:
        """The list may hold thousands of stopped workers, so theirs are made once."""
        if not chat.worker or chat.status.is_open or chat.worktree or chat.stall:
            face, row = self._card(chat, branch)
        else:
            survey, owner = self._survey, owner_name(chat.worker, self._link.chats)
            failure = survey.failures.get((chat.id, chat.started_at))
            facts = (chat, branch, self._project, owner, failure, wording.memory(chat, survey.footprints))
            if chat.id not in survey.at_rest or survey.at_rest[chat.id][0] != facts:
                survey.at_rest[chat.id] = (facts, *self._card(chat, branch))
            _, face, row = survey.at_rest[chat.id]
        self._picture.faces[chat.id] = face
        self._picture.rows.append(row)

    def _card(self, chat: Chat, branch: Face | None) -> tuple[Face, Row]:
        ahead = outlook.Outlook.of(chat, self._link)
        sign = ahead.sign or wording.state(chat, self._survey.failures.get((chat.id, chat.started_at), ""))
        if ahead.is_ready and chat.worktree:
            self._picture.ready.add(chat.worktree.path)
        trouble = self._survey.prospects.troubles.get(chat.id, "")
        request = outlook.pull_request(chat.pull_request, is_stale=bool(trouble)) if chat.pull_request else ()
        clashes = [clash.in_words for clash in ahead.clashes]
        elapsed, memory = wording.elapsed(chat, time.time()), wording.memory(chat, self._survey.footprints)
        agent = self._link.agent_name(chat.agent or chat.choice.agent or "") or "Auto"
        who = dotted(agent, wording.one_line(chat.model or ""))
        access = ("Read-only" if chat.access is Access.READ_ONLY else "May write") if chat.worker else ""
        face = Face(
            *(Shape.CARD, wording.one_line(chat.title), sign.icon, sign.tone),
            status=dotted(sign.word, "" if ahead.sign or chat.stall else elapsed.text, tone=sign.tone),
            footer=wording.after_task(
                chat, request or dotted("Private" * chat.is_private, access, plain(who), memory.text)
            ),
            deeds=deeds_of(ahead, self._link, self._actions),
            note="\n".join(
                filter(None, (trouble, stray_warning(chat), *(f"Conflicts {each}" for each in clashes)))
            ),
            can_wait=chat.status is TurnStatus.QUEUED and not chat.worker,
            open=partial(self._actions.navigator.open_chat, chat.id),
        )
        counted = branch and self._branches.get(branch.title)
        parents = (self._link.chats[each].title for each in chat.waits_for if each in self._link.chats)
        cells = {
            "Chat": Cell(wording.one_line(chat.title)),
            "State": Cell(sign.word, wording.urgency(chat)),
            "Owner": Cell(owner_name(chat.worker, self._link.chats) if chat.worker else ""),
            "Task": Cell(plain(wording.after_task(chat, ()))),
            "Conflicts": Cell("\n".join(clashes), len(clashes)),
            "Pull request": Cell(plain(request)),
            "Time": elapsed,
            "Agent": Cell(plain(who)),
            "Memory": memory,
            "Branch": Cell(branch.title if branch else ""),
            "Changes": Cell(
                plain(branch.status) if branch else "", counted.added + counted.removed if counted else -1
            ),
            "Project": Cell(self._project),
            "Waits for": Cell(", ".join(parents)),
        }
        return face, Row(chat, cells)
