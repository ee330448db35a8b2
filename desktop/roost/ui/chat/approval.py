"""The card that asks whether an agent may do something."""

from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFont, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from roost.model.chats import Chat, folder_name
from roost.model.decisions import Answer, Decision, Request, RequestKind
from roost.model.operations.chatting import AlwaysAllow, AnswerDecision
from roost.ui.chat.arming import Arming
from roost.ui.chat.outside import outside_warning
from roost.ui.chat.rule_button import RuleButton, Settle
from roost.ui.link import Link
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.transcript.diffs import change_title, line_tone
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.code_view import CodeView, HiddenLines
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import STRETCH, Growing, Part, column, row
from roost.ui.widgets.notice import TechnicalDetails
from roost.ui.widgets.text import Icon, Label, Paragraph, note, plain_tip
from roost.ui.workers.words import asker

_QUESTIONS = {
    RequestKind.COMMAND: "Run a command?",
    RequestKind.READ: "Read this?",
    RequestKind.WEB: "Use the web?",
    RequestKind.TOOL: "Use a tool?",
    RequestKind.PLAN: "Follow this plan?",
}
_PROJECT_COMMAND = (
    "Roost asks, not the agent: this command in .roost.toml is new or has changed since you approved it. "
    "Once allowed, it runs unasked for as long as it reads the same."
)
_AROUND_THE_BUTTONS = 38
_ATTEMPTS = (QEvent.Type.KeyPress, QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class ApprovalCard(Card):
    def __init__(self, decision: Decision, link: Link, settle: Settle, *, shows_plan: bool) -> None:
        def answer(given: Answer) -> None:
            settle(AnswerDecision(decision.id, given))

        request, chat = decision.request, link.chats[decision.chat]
        super().__init__(edge="error" if request.outside else "waiting")
        self._arming = Arming(self)
        self._arming.changed.connect(self._arm)
        self._details = TechnicalDetails(request.raw)
        self._reason = Field("Tell the agent why not, or what to do instead")
        self._reason.hide()
        self.allow = Button("Allow", lambda: answer(Answer(True)), style="primary")
        self.deny = Button("Deny", lambda: answer(Answer(False, self._reason.text().strip())))
        self._always = Button("Always allow in this run", partial(settle, AlwaysAllow(chat.id)))
        self._rule = RuleButton(link, decision, settle)
        self._allowing = (self.allow, self._always, self._rule)
        self._explain = Button("Add a reason", self._ask_reason, style="quiet")
        self._reason.returnPressed.connect(self.deny.click)
        self._once = row(self.allow, self.deny, self._explain, STRETCH)
        self._standing = row(self._rule, self._always)
        self._buttons = row(Growing(self._once), self._standing, margins=(0, 2, 8, 0))
        self._buttons.setAlignment(self._standing, Qt.AlignmentFlag.AlignLeft)
        warning = [outside_warning(request.outside, chat, link.chats.values())] if request.outside else []
        parts = (
            self._title(request, chat),
            *([note(asker(chat, link.chats))] if chat.worker else []),
            *warning,
            *_body(request, chat, shows_plan),
            self._details.view,
            self._reason,
            self._buttons,
        )
        self.setLayout(column(*parts, spacing=6, margins=(15, 8, 7, 11)))
        self._rule.refresh()
        self._always.setVisible(not request.needs_a_person)
        self._explain.setVisible(not request.is_project_command)  # no agent would read it

    def take_focus(self) -> None:
        """Until Allow is armed the card itself holds the focus, and no key answers."""
        (self.allow if self._arming.is_armed else self).setFocus()

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        is_aimed = kind == QEvent.Type.WindowActivate and self._has_focus_on_allowing()
        if kind == QEvent.Type.Show or is_aimed or (kind in _ATTEMPTS and not self._arming.is_armed):
            self._arming.restart()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = self._once.sizeHint().width() + self._standing.sizeHint().width() + _AROUND_THE_BUTTONS
        direction = QBoxLayout.Direction
        self._buttons.setDirection(direction.LeftToRight if self.width() >= needed else direction.TopToBottom)

    def _has_focus_on_allowing(self) -> bool:
        return self.window().focusWidget() in self._allowing

    def _arm(self, is_armed: bool) -> None:
        if not is_armed and self._has_focus_on_allowing():
            self.setFocus()  # or Qt would pass it on to Deny
        for button in self._allowing:
            button.setEnabled(is_armed)
            # A disabled button would swallow the click that must begin the pause anew.
            button.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, not is_armed)
        if is_armed and self.window().focusWidget() is self:
            self.allow.setFocus()

    def _ask_reason(self) -> None:
        self._reason.show()
        self._reason.setFocus()
        self._explain.hide()

    def _title(self, request: Request, chat: Chat) -> Part:
        count = len(request.changes)
        edited = f"{count} files" if count > 1 else "a folder" if request.subject.endswith("/") else "a file"
        question = _QUESTIONS.get(request.kind, f"{request.edit_verb} {edited}?")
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


def _body(request: Request, chat: Chat, shows_plan: bool) -> list[Part]:
    if request.kind is RequestKind.PLAN and not shows_plan:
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
    parts: list[Part] = [subject, HiddenLines(subject)]
    if request.is_project_command:
        return [*parts, note(_PROJECT_COMMAND)]
    if _is_elsewhere(request, chat):
        parts.append(Paragraph(f"In {request.folder}", code_font(12), "waiting"))
    if request.asker:
        parts.append(note(f"Asked by a sub-agent: {request.asker}"))
    if request.reason:
        parts.append(note(request.reason[:500]))
    return parts


def _is_elsewhere(request: Request, chat: Chat) -> bool:
    return request.folder not in ("", chat.folder)
