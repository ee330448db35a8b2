"""What the guide says at each moment, and the one thing that it offers to do."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from roost.model.chats import Chat
from roost.model.landing import LandingStage
from roost.model.tour import TourTask
from roost.ui.navigator import CHAT, INBOX, PROCESSES
from roost.ui.shell import Shell
from roost.ui.tour.opening import OPENING, START
from roost.ui.tour.progress import Progress, Step

_APPROVE = "Allow or deny it below."


@dataclass(frozen=True)
class Advice:
    text: str
    action: str = ""
    act: Callable[[], object] | None = None


class Adviser:
    def __init__(self, shell: Shell, progress: Progress) -> None:
        self._shell, self._link, self._progress, self._tour = shell, shell.link, progress, progress.tour
        self._sending = shell.link.latest()

    def advice(self) -> Advice:
        if not self._progress.has_begun:
            text = "This guide follows what happens, and says what to do next. It takes about a minute."
            return Advice(text) if self._shell.navigator.page == OPENING else Advice(text, START, self.begin)
        match self._progress.step:
            case Step.APPROVAL:
                return self._about_asking(
                    self._tour.approval,
                    "Each agent works in a Git worktree of its own. {} needs your approval for a command.",
                    _APPROVE,
                )
            case Step.QUESTION:
                return self._about_asking(
                    self._tour.question,
                    "Meanwhile, {} has a question. The sidebar and the Inbox always show who needs you.",
                    "Pick an answer below, or write your own.",
                )
            case Step.RADAR:
                return self._about_the_radar()
            case Step.CHECK | Step.LANDING:
                return self._about_landing(self._tour.approval)
            case None:
                return self._at_the_end()

    def _about_asking(self, task: TourTask, why: str, how: str) -> Advice:
        if not (chat := self._progress.chat_of(task)):
            return self._after_deletion(task)
        if not chat.status.is_open:
            return Advice(
                f"{task.agent} stopped before its task was done. Roost reruns nothing by itself.",
                "Send the task again",
                partial(self._send, task),
            )
        is_asking = any(decision.chat == chat.id for decision in self._link.decisions.values())
        text = why.format(task.agent) if is_asking else f"{task.agent} is at work on “{chat.title}”…"
        page = self._shell.navigator.page
        if (page, self._shell.current.id) == (CHAT, chat.id) or (is_asking and page == INBOX):
            return Advice(f"{text} {how}" if is_asking else text)
        return Advice(text, f"Go to {task.agent}", partial(self._shell.navigator.open_chat, chat.id))

    def _about_the_radar(self) -> Advice:
        conflict, navigator = self._progress.conflict, self._shell.navigator
        if navigator.page != PROCESSES:
            found = " It has found a conflict." * bool(conflict)
            return Advice(
                f"As agents work, Roost's radar merges their worktrees on trial.{found}",
                "Show the radar",
                partial(navigator.show, PROCESSES),
            )
        if conflict:
            sides = f"a task and {conflict.target}" if conflict.target else "two tasks"
            text = (
                f"The cards show a conflict: {sides} changed the same place in {conflict.paths[0]}. "
                "You know of it before anything is merged."
            )
        else:
            text = "The radar sees no conflict just now. One would show here, on the tasks' cards."
        return Advice(text, "Next", partial(self._progress.finish, Step.RADAR))

    def _about_landing(self, task: TourTask) -> Advice:
        if not (chat := self._progress.chat_of(task)):
            return self._after_deletion(task)
        name, landing, land = task.agent, chat.landing, partial(self._land, chat)
        if chat.status.is_open:
            return self._about_asking(task, "{} cannot finish without your approval.", _APPROVE)
        if landing and landing.stage.is_open:
            return Advice(f"Roost is replaying {name}'s work on {landing.target}, and checking the result…")
        if landing and landing.stage.can_be_mended:
            is_conflict = landing.stage is LandingStage.CONFLICT
            cause = "The work conflicts with what has landed" if is_conflict else "The project's check failed"
            return Advice(
                f"{cause}, so {landing.target} is untouched. Press “Send to agent” for {name} to mend it.",
                "Send to agent",
                partial(self._mend, chat),
            )
        if Step.CHECK in self._progress.done:
            return Advice(f"{name} has added to its work, so the check may pass now.", "Land it again…", land)
        return Advice(
            f"Now land {name}'s work on main. Roost runs the project's check on the result first, and moves "
            "main only if that passes.",
            f"Land {name}'s work…",
            land,
        )

    def _at_the_end(self) -> Advice:
        landed = "Checked, and landed on main. " if Step.LANDING in self._progress.done else ""
        return Advice(
            f"{landed}That is the tour. Look around, or land the other tasks. When you close this window, "
            "all of it is removed. Start Roost itself to work on a project of your own."
        )

    def _after_deletion(self, task: TourTask) -> Advice:
        return Advice(f"{task.agent}'s chat was deleted.", "Start its task again", partial(self._send, task))

    def begin(self) -> None:
        async def begin() -> None:
            await self._progress.begin()
            self._open(self._tour.approval)

        if not self._sending.is_running:
            self._sending.start(begin())

    def _send(self, task: TourTask) -> None:
        async def send() -> None:
            await self._progress.send(task)
            self._open(task)

        if not self._sending.is_running:
            self._sending.start(send())

    def _open(self, task: TourTask) -> None:
        if chat := self._progress.chat_of(task):
            self._shell.navigator.open_chat(chat.id)

    def _land(self, chat: Chat) -> None:
        self._shell.navigator.open_chat(chat.id)
        self._link.do(self._shell.actions.work.land(chat))

    def _mend(self, chat: Chat) -> None:
        self._shell.navigator.open_chat(chat.id)
        self._link.do(self._shell.actions.work.mend(chat))
