"""Putting an agent on a task: in a chat, or in its own program in a terminal."""

import asyncio
from dataclasses import replace
from pathlib import Path

from roost.host import desktop
from roost.host.folders import OWN_COMMAND
from roost.knowledge.plan import writing
from roost.model.chats import Card, Chat, Prompt, Turn
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.planning import HandToAgent, ScriptForTask, StartAgent, StartInTerminal
from roost.model.plans import Plan, PlanTask, TaskStatus
from roost.model.worktrees import NewWorktree
from roost.runtime.cleanup import is_landed
from roost.runtime.handlers import handles
from roost.runtime.intake import Assignment, Intake
from roost.runtime.parts import Parts
from roost.runtime.plans.book import PlanBook, link_to, work_of
from roost.runtime.plans.callers import Caller, Callers, folder_of
from roost.runtime.plans.claiming import Claiming
from roost.runtime.plans.qualifying import Qualifying
from roost.runtime.plans.reports import Reports
from roost.runtime.terminals import own_program, run_near

MEND = "Mend what these checks found, and then call spec_done again."
_LONGEST_ARGUMENT = 30_000  # characters; Linux takes 128 KiB


class Starting:
    def __init__(
        self,
        parts: Parts,
        intake: Intake,
        book: PlanBook,
        callers: Callers,
        claiming: Claiming,
        qualifying: Qualifying,
        reports: Reports,
    ) -> None:
        self._parts = parts
        self._intake = intake
        self._book = book
        self._callers = callers
        self._claiming = claiming
        self._qualifying = qualifying
        self._reports = reports

    @handles
    async def start_agent(self, call: StartAgent) -> Turn:
        user, plan, task = await self._free_task(call.folder, call.id)
        brief = Card(f"The brief of task {task.id}", await self._reports.brief(user, plan, task))
        ask = Ask(Prompt(f"Work on task {task.name}", card=brief), folder=user.project, choice=call.choice)
        if call.worktree:
            ask = await self._in_worktree(ask, user.project, plan, task)
        async with self._book.locks[user.project]:
            user, plan, task = await self._free_task(call.folder, call.id)  # the brief may have taken long
            # First, so that a plan that cannot be written starts no chat.
            undo = await asyncio.to_thread(
                writing.set_status, Path(user.project), plan, task.id, TaskStatus.IN_PROGRESS
            )
            started = replace(task, status=TaskStatus.IN_PROGRESS)
            try:
                (turn,) = await self._intake.assign(
                    Assignment(ask, title=task.name, task=link_to(plan, started))
                )
            except RoostError:
                await asyncio.to_thread(undo)
                raise
            chat = self._parts.chats[turn.chat]
            await self._claiming.take(Caller(user.project, folder_of(chat), chat.title, chat), plan, started)
        return turn

    @handles
    async def _in_terminal(self, call: StartInTerminal) -> None:
        user, _, task = await self._free_task(call.folder, call.id)
        await own_program(self._parts, call.agent, None, None)  # refuses here, where the user sees why
        folders = self._parts.folders
        home = [["export", f"ROOST_HOME={folders.data}"]] if folders.data == folders.config else []
        work = [*OWN_COMMAND, "plan", "work", "--agent", call.agent, "--", task.id]
        await run_near(self._parts, [["cd", user.folder], *home, work], user.folder)

    @handles
    async def _script(self, call: ScriptForTask) -> str:
        user = await self._callers.user_in(call.folder)
        plan = await self._book.sound(user.project)
        brief = (await self._reports.brief(user, plan, task := work_of(plan, call.id)))[:_LONGEST_ARGUMENT]
        if claim := self._book.claim_on(user.project, plan, task.id):  # its tools know of no chat
            brief += f'\n\nGive Roost\'s tools agent="{claim.holder}", which is the name on your claim.'
        *setting, program = await own_program(self._parts, call.agent, None, None)
        commands = [["cd", user.folder], *setting, ["exec", *program, "--", brief]]
        environment = await self._parts.launcher.environment()
        return str(
            await asyncio.to_thread(desktop.write_script, commands, self._parts.folders.data, environment)
        )

    @handles
    async def _hand_over(self, call: HandToAgent) -> Turn:
        chat = self._parts.chats[call.chat]
        if not chat.task:
            raise RoostError(f"“{chat.title}” works on no task of the plan.")
        refusal = self._qualifying.last_refusals.get((chat.project, chat.task.id))
        refusal = refusal or await self._qualifying.qualify(
            Caller(chat.project, chat.project), chat.task.id, None
        )
        if refusal.passed:
            raise RoostError(f"No check of task {chat.task.id} fails now. Mark it done.")
        prompt = Prompt(MEND, card=Card(f"The checks of task {chat.task.id}", refusal.text, has_failed=True))
        (turn,) = await self._intake.accept(Ask(prompt, chat.id, as_task=chat.is_task))
        return turn

    async def _free_task(self, folder: str, task_id: str) -> tuple[Caller, Plan, PlanTask]:
        user = await self._callers.user_in(folder)
        plan = await self._book.sound(user.project)
        self._claiming.require_free(user.project, plan, task := work_of(plan, task_id))
        return user, plan, task

    async def _in_worktree(self, ask: Ask, project: str, plan: Plan, task: PlanTask) -> Ask:
        chats = self._book.latest_chats(project, plan)
        if (last := chats.get(task.id)) and last.task and last.task.was_handed_off and has_worktree(last):
            return replace(ask, folder=last.folder, as_task=True)
        # What it requires may be done, and yet only on a branch.
        after = [
            chats[each].id for each in task.requires if each in chats and await self.is_unlanded(chats[each])
        ]
        return replace(ask, worktree=NewWorktree(), as_task=True, after=tuple(after))

    async def is_unlanded(self, chat: Chat) -> bool:
        if not chat.worktree or not chat.worktree.is_there or chat.archived or chat.is_landed:
            return False
        return not await is_landed(self._parts, chat.worktree)


def has_worktree(chat: Chat) -> bool:
    return bool(chat.worktree and chat.worktree.is_there)
