"""A task's checks while they run, and what can be done about those that fail."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from roost.model.errors import Problem, RoostError
from roost.model.operations.planning import ForceTask, HandToAgent, MarkDone, MarkImplemented
from roost.model.plan_reports import Check
from roost.model.plans import Board, PlanTask, TaskStatus
from roost.ui.board.force import is_meant
from roost.ui.board.lines import signed
from roost.ui.link import Link
from roost.ui.transcript.text.ansi import plain_output
from roost.ui.widgets.button import Button
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.layout import column, holding
from roost.ui.widgets.text import Paragraph
from roost.ui.work_dialog import WorkDialog


def subject_of(project: str, task_id: str) -> str:
    return f"{project}\0{task_id}"


class ChecksDialog(WorkDialog):
    def __init__(
        self, parent: QWidget, link: Link, board: Board, task: PlanTask, call: MarkDone | MarkImplemented
    ) -> None:
        is_for_done = isinstance(call, MarkDone)
        hand = Button("Hand to the agent", lambda: self.attempt(self._hand_over), icon="wrench")
        force = Button("Force…", lambda: self.attempt(self._force), tone="error")
        super().__init__(
            *(parent, link, subject_of(board.project, task.id)),
            f"Mark task {task.id} {'done' if is_for_done else 'implemented'}",
            action="Check again",
            working="Checking…",
            others=(hand, force),
        )
        self._project, self._task, self._call = board.project, task, call
        self._command = task.verify_cmd * is_for_done
        self._chat = board.chats.get(task.id)
        self._may_force = is_for_done and task.status is not TaskStatus.IMPLEMENTED
        self._hand_button, self._force_button = hand, force
        self._verdict: Problem | None = None
        self._show_running()

    async def see_through(self) -> None:
        QTimer.singleShot(0, self, self.accept)
        await self.carry_out(self._check)

    def refuse(self, problem: Problem | None) -> None:
        if problem and self.isHidden():  # it was put away, so the window says how it ended
            self._link.trouble.emit(self._verdict or problem)
            QTimer.singleShot(0, self, self.reject)
        else:
            super().refuse(problem)
            self.cancel_button.setText("Close")

    async def _check(self) -> None:
        self._show_running()
        self._link.checking.append(checked := (self._project, self._task.id))
        self._link.checking_changed.emit()
        try:
            outcome = await self._link.run(self._call)
        except RoostError:
            self.fill(Paragraph(self._task.title))
            raise
        finally:
            self._link.checking.remove(checked)
            self._link.checking_changed.emit()
        if outcome.passed:
            return
        checks = sorted(outcome.checks, key=lambda check: check.passed)
        self.fill(Paragraph(self._task.title), *(part for check in checks for part in self._result(check)))
        chat = self._link.chats.get(self._chat or "")
        is_its_work = (
            chat and chat.task and (chat.task.is_claimed or outcome.status is TaskStatus.IMPLEMENTED)
        )
        self._hand_button.setVisible(bool(is_its_work))
        self._force_button.setVisible(self._may_force)
        failed = sum(not check.passed for check in checks)
        said = f"Task {outcome.id} is still {outcome.status.words}: {failed} of {len(checks)} checks failed."
        self._verdict = Problem(said, outcome.text)
        raise RoostError(said)

    def _show_running(self) -> None:
        self._verdict = None
        self._hand_button.hide()
        self._force_button.hide()
        task, running = self._task, partial(signed, "loader-circle", "link")
        parts = [running("verify_cmd"), _indented("Command", self._command)] if self._command else []
        parts += (running(f"symbol {name}") for name in task.symbols)
        parts += (running(f"touches {pattern}") for pattern in task.touches)
        self.fill(Paragraph(task.title), *parts)

    def _result(self, check: Check) -> Iterator[QWidget]:
        if check.passed:
            yield signed("circle-check", "ok", check.name, check.said)
            return
        yield signed("circle-x", "error", check.name, check.said, "error")
        if check.name == "verify_cmd":
            output = plain_output(check.output)
            yield _indented("Output", f"$ {self._command}\n{output}".strip())

    async def _hand_over(self) -> None:
        assert self._chat
        await self._link.run(HandToAgent(self._chat))

    async def _force(self) -> None:
        if not await is_meant(self, self._task):
            raise RoostError(self._verdict.message if self._verdict else "Nothing was forced.")
        await self._link.run(ForceTask(self._project, self._task.id))


def _indented(name: str, text: str) -> QWidget:
    return holding(column(CodeCard(name, text, 10), margins=(22, 0, 0, 0)))
