"""The card that asks whether an agent may do something."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFont, QShowEvent

from roost.model.chats import Chat, folder_name
from roost.model.decisions import Answer, Request, RequestKind
from roost.ui.chat.outside import outside_warning
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.transcript.diffs import change_title, line_tone
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.code_view import CodeView
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import STRETCH, Part, column, row
from roost.ui.widgets.notice import TechnicalDetails
from roost.ui.widgets.text import Icon, Label, Paragraph, plain_tip

_QUESTIONS = {
    RequestKind.COMMAND: "Run a command?",
    RequestKind.EDIT: "Change a file?",
    RequestKind.READ: "Read this?",
    RequestKind.WEB: "Use the web?",
    RequestKind.TOOL: "Use a tool?",
    RequestKind.PLAN: "Follow this plan?",
}
_PROJECT_COMMAND = (
    "Roost asks, not the agent: this command in .roost.toml is new or has changed since you approved it. "
    "Once allowed, it runs unasked for as long as it reads the same."
)
_ARMING_MILLISECONDS = 400  # so that the second half of a double click cannot allow the next request


class ApprovalCard(Card):
    def __init__(
        self,
        request: Request,
        chat: Chat,
        chats: Iterable[Chat],
        answer: Callable[[Answer], None],
        always_allow: Callable[[], object],
    ) -> None:
        super().__init__(edge="error" if request.outside else "waiting")
        self._details = TechnicalDetails(request.raw)
        self._reason = Field("Tell the agent why not, or what to do instead")
        self._reason.hide()
        self._allow = Button("Allow", lambda: answer(Answer(True)), style="primary")
        self._always = Button("Always allow in this run", always_allow)
        self._deny = Button("Deny", lambda: answer(Answer(False, self._reason.text().strip())))
        self._explain = Button("Add a reason", self._ask_reason, style="quiet")
        self._reason.returnPressed.connect(self._deny.click)
        self._arming = QTimer(self, singleShot=True, interval=_ARMING_MILLISECONDS)
        self._arming.timeout.connect(lambda: self._arm(True))
        buttons = row(self._allow, self._deny, self._explain, STRETCH, self._always, margins=(0, 2, 8, 0))
        warning = [outside_warning(request.outside, chat, chats)] if request.outside else []
        parts = (
            self._title(request, chat),
            *warning,
            *_body(request, chat),
            self._details.view,
            self._reason,
            buttons,
        )
        self.setLayout(column(*parts, spacing=6, margins=(15, 8, 7, 11)))
        self._always.setVisible(not request.needs_a_person)
        self._explain.setVisible(not request.is_project_command)  # no agent would read it

    def take_focus(self) -> None:
        (self._allow if self._allow.isEnabled() else self._deny).setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._arm(False)
        self._arming.start()

    def _arm(self, is_armed: bool) -> None:
        self._allow.setEnabled(is_armed)
        self._always.setEnabled(is_armed)

    def _ask_reason(self) -> None:
        self._reason.show()
        self._reason.setFocus()
        self._explain.hide()

    def _title(self, request: Request, chat: Chat) -> Part:
        count = len(request.changes)
        question = f"Change {count} files?" if count > 1 else _QUESTIONS[request.kind]
        if request.is_project_command:
            question = "Run the project's command?"
        self.setAccessibleName(question + " It reaches outside the chat's folder." * bool(request.outside))
        title = Label(question, text_font(14, QFont.Weight.DemiBold))
        title.setMinimumSize(title.sizeHint().width(), 27)
        branch = f", on {chat.branch}" if chat.branch else ""
        place = Label(
            "" if _is_elsewhere(request, chat) else f"in {folder_name(chat.home)}{branch}",
            text_font(12),
            "dim",
        )
        place.setToolTip(plain_tip(chat.folder))
        return row(Icon("hand", "waiting"), title, place, STRETCH, self._details.button)


def _body(request: Request, chat: Chat) -> list[Part]:
    if request.kind is RequestKind.PLAN:
        return [Paragraph("The plan is above. Allow starts the work; Deny goes on planning.", tone="dim")]
    subject = CodeView("What is asked", 12)
    if request.changes:
        diffs = (
            f"{change_title(change, chat.folder)}\n{change.diff.removesuffix(chr(10))}"
            for change in request.changes
        )
        subject.show_text("\n\n".join(diffs), line_tone)
    else:
        subject.show_text(request.subject)
    parts: list[Part] = [subject]
    if request.is_project_command:
        return [subject, Paragraph(_PROJECT_COMMAND, text_font(12), "dim")]
    if _is_elsewhere(request, chat):
        parts.append(Paragraph(f"In {request.folder}", code_font(12), "waiting"))
    if request.asker:
        parts.append(Paragraph(f"Asked by a sub-agent: {request.asker}", text_font(12), "dim"))
    if request.reason:
        parts.append(Paragraph(request.reason[:500], text_font(12), "dim"))
    return parts


def _is_elsewhere(request: Request, chat: Chat) -> bool:
    return request.folder not in ("", chat.folder)
