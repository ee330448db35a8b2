"""The opened task."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFont, QHideEvent, QShowEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from roost.model.code import IndexProgress
from roost.model.errors import RoostError
from roost.model.events import Event
from roost.model.operations.planning import TraceTask
from roost.model.plans import USER, Plan, TaskStatus
from roost.ui.board import sections
from roost.ui.board.deeds import LAND, Deed, Deeds
from roost.ui.board.faces import Face
from roost.ui.board.lines import beside
from roost.ui.link import Link
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.dropdown import Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import STRETCH, centred, column, holding, row, tab_stops
from roost.ui.widgets.notice import Notice
from roost.ui.widgets.picker import Picker
from roost.ui.widgets.slot import Slot
from roost.ui.widgets.text import Icon, Label, Paragraph, note
from roost.ui.wording import in_a_line

_PAUSE_MILLISECONDS = 80  # so that a held arrow key asks nothing of Git
_MOST_BUTTONS = 3
_STRAYS = "Changed outside this task's touches. This is only advice."


class TaskDetail(QScrollArea):
    def __init__(self, link: Link, deeds: Deeds, picker: Picker, show_task: Callable[[str], object]) -> None:
        super().__init__()
        self._link, self._deeds, self._picker, self._show_task = link, deeds, picker, show_task
        self._subject: tuple[str, str] | None = None  # the project and the task
        self._grounds: object = None  # what the evidence was last asked for
        self._chat: str | None = None
        self._has_evidence = self._is_stale = False
        self._tracing = link.latest()
        self._trace_soon = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._trace_soon.timeout.connect(lambda: self._tracing.start(self._trace()))
        self._slots = [Slot(self) for _ in range(5)]
        self._head, self._buttons, self._warnings, self._demands, self._evidence = self._slots
        self._body = body = column(*self._slots, STRETCH, spacing=12, margins=(0, 16, 0, 24))
        self.setWidget(holder := holding(centred(holding(body))))
        holder.setMinimumHeight(1)  # or Qt takes the height that its text needs when very narrow
        self.setWidgetResizable(True)
        self.setAccessibleName("The task")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # so that the keys scroll it
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        link.action_ended.connect(self._on_action_ended)
        link.memory_changed.connect(self.look_again)
        self._unsubscribe = link.runtime.subscribe(self._on_event)

    def dispose(self) -> None:
        self._unsubscribe()
        self._trace_soon.stop()

    def present(self, project: str, plan: Plan, face: Face) -> None:
        task, chat = face.task, face.chat
        if self._subject != (subject := (project, task.id)):
            self._subject, self._has_evidence = subject, False
            self._look_afresh()
            self._evidence.present(None)
            self.verticalScrollBar().setValue(0)
        self._chat = chat.id if chat else None
        heading = (task, face.sign, face.remark, face.is_next, _holder(face))
        self._head.present(heading, partial(_heading, face))
        self._present_deeds(project, plan, face)
        asked = (task, plan.criteria, [plan.task(each) for each in task.requires])
        self._demands.present(asked, partial(sections.demands, plan, task, self._show_task))
        grounds = (subject, task, chat and (chat.revision, chat.status, chat.is_landed))
        if grounds != self._grounds:
            self._grounds = grounds
            self.look_again()

    def stops(self) -> Iterator[QWidget]:
        return tab_stops(self._body)

    def look_again(self) -> None:
        self._is_stale = True  # a look that is under way goes on, or a busy agent would never let one end
        if self.isVisible() and self._subject and not self._tracing.is_running:
            self._trace_soon.start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._look_afresh()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._trace_soon.stop()
        self._tracing.cancel()

    def _present_deeds(self, project: str, plan: Plan, face: Face) -> None:
        deeds, remedies = self._deeds.offered(project, plan, face), self._deeds.remedies(project, plan, face)
        names = [(each.name, each.icon) for each in (*deeds, *remedies)]
        offers = (self._subject, plan.path, face.task.line, self._chat, names)
        is_urged = not remedies and (face.task.status is not TaskStatus.DONE or deeds[0].name == LAND)
        self._buttons.present(offers, lambda: [self._button_row(deeds, is_urged=is_urged)])
        self._warnings.present((offers, face.trouble, face.strays), partial(_warnings, face, remedies))

    def _look_afresh(self) -> None:
        self._tracing.cancel()
        if self.isVisible() and self._subject:
            self._trace_soon.start()

    async def _trace(self) -> None:
        assert self._subject
        (project, task), self._is_stale = self._subject, False
        self._say_wait("Looking at the code and its history…")
        try:
            trace = await self._link.run(TraceTask(task, workspace_root=project, agent=USER))
        except RoostError as error:
            notice = partial(Notice, error.problem)
            self._has_evidence = False
            self._evidence.present(error.problem, lambda: [notice(Button("Try again", self.look_again))])
        else:
            self._has_evidence = True
            shown = (trace.folder, trace.symbols, trace.touches, trace.commits, trace.memories)
            self._evidence.present(shown, partial(sections.evidence, trace, self._deeds.open_file))
        if self._is_stale:
            self._trace_soon.start()

    def _on_action_ended(self, chat: str) -> None:
        if chat == self._chat:
            self.look_again()

    def _on_event(self, event: Event) -> None:
        is_waiting = self.isVisible() and self._tracing.is_running
        if isinstance(event, IndexProgress) and is_waiting and not event.is_over:
            self._say_wait(f"Indexing the code: {event.done:,} of {event.total:,} files…")

    def _say_wait(self, text: str) -> None:
        if not self._has_evidence:
            self._evidence.present(text, lambda: [beside(Icon("loader-circle", size=14), note(text))])

    def _button_row(self, deeds: list[Deed], *, is_urged: bool) -> QWidget:
        if len(deeds) == 1:
            return holding(row(Button(deeds[0].name, deeds[0].act), STRETCH))
        main = [each for each in deeds if each.icon][:_MOST_BUTTONS]
        buttons = [
            Button(
                name,
                act,
                icon=icon,
                style="primary" if is_urged and not at else "outline",
            )
            for at, (name, act, icon) in enumerate(main)
        ]
        rest = [Entry(each.name, each.act) for each in deeds if each not in main]
        return holding(row(*buttons, Dropdown("More", lambda: rest, self._picker), STRETCH, spacing=6))


def _holder(face: Face) -> str:
    return f"Claimed by {face.chat_name}" if face.claim and face.chat and face.chat.agent else ""


def _heading(face: Face) -> Iterator[QWidget]:
    task, (word, icon, tone) = face.task, face.sign
    place = in_a_line(f"Wave {task.wave}", task.section, "next to start" * face.is_next)
    yield holding(row(Label(task.id, code_font(12), "link"), Label(place, text_font(12), "dim"), STRETCH))
    yield Paragraph(task.title, text_font(17, QFont.Weight.DemiBold))
    yield beside(
        Icon(icon, tone, 15),
        Paragraph(in_a_line(word, _holder(face), face.remark), tone=tone),
    )


def _warnings(face: Face, remedies: list[Deed]) -> Iterator[QWidget]:
    if face.trouble:
        buttons = [Button(name, act, icon=icon) for name, act, icon in remedies]
        offers = [row(*buttons, STRETCH, spacing=6, margins=(0, 6, 0, 0))] if buttons else []
        yield _warning(beside(Icon("hand", "waiting"), Paragraph(face.trouble), *offers, drop=0))
    if face.strays:
        paths = Paragraph("\n".join(face.strays), code_font(12), "dim")
        yield _warning(beside(Icon("triangle-alert", "waiting"), Paragraph(_STRAYS), paths, drop=0))


def _warning(contents: QWidget) -> Card:
    return Card(column(contents, margins=(14, 10, 10, 10)), "waiting")
