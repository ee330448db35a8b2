"""Writing comments on lines, and the bar from which they go to the agent."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QWidget

from roost.model.chats import first_line, new_id
from roost.model.errors import RoostError
from roost.model.events import CommentsChanged
from roost.model.operations.reviewing import ListComments, RemoveComment, SaveComment, SendComments
from roost.model.review import Comment
from roost.model.text import counted
from roost.ui.composer.editor import Editor, framed
from roost.ui.link import Link
from roost.ui.review.patch import ADDED, REMOVED
from roost.ui.review.sheet import Sheet
from roost.ui.review.wording import one_line
from roost.ui.theme.fonts import text_font
from roost.ui.watch import Watch
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.code_view import CodeCard
from roost.ui.widgets.dropdown import Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.layout import STRETCH, Part, column, holding, keep_whole, row
from roost.ui.widgets.picker import Picker
from roost.ui.widgets.text import Icon, Label, Paragraph

_HINT = "Click a line’s number to comment, or drag over several."


def comment_on(sheet: Sheet, chat: str) -> Comment | None:
    """An empty one on the selected lines: the old ones only where something went and nothing came."""
    patch, selected = sheet.patch, [index for _, index in sheet.selected()]
    marks = {patch.marks[index] for index in selected}
    is_old = REMOVED in marks and ADDED not in marks
    if not (lines := [index for index in selected if patch.is_on(index, is_old)]):
        return None
    first, last = (patch.number(index, is_old) for index in (lines[0], lines[-1]))
    return Comment(new_id(), chat, sheet.path, first, last, "\n".join(map(patch.text, lines)), "", is_old)


class CommentBar(QFrame):
    changed = Signal()
    sought = Signal(object)  # a comment to go to
    done_writing = Signal()

    def __init__(self, link: Link, picker: Picker, open_chat: Callable[[str], None]) -> None:
        super().__init__()
        self.comments: list[Comment] = []
        self.watch = Watch(link, CommentsChanged, ListComments, self._take)
        self._link, self._open_chat, self._chat = link, open_chat, ""
        self._draft: Comment | None = None
        self._editor = Editor("Comment", least_lines=2)
        self._editor.setPlaceholderText("What should change here?")
        self._editor.submitted.connect(self._finish)
        self._editor.key_takers.append(self._take_escape)
        self._place = Label(font=text_font(12), tone="dim")
        self._remove = Button("Remove", self._remove_draft, style="quiet")
        buttons = self._remove, Button("Cancel", self._close), Button("Save", self._finish, style="primary")
        self._writing = holding(
            column(framed(self._editor), row(3, self._place, STRETCH, *buttons), spacing=4)
        )
        self._list = Dropdown("Comments", self._entries, picker)
        self._send = Button("Send to agent", lambda: link.do(self._send_all()), style="primary", icon="send")
        self.keys = Button("Keys", style="quiet", icon="keyboard")
        keep_whole(self.keys)
        self._hint = Label(font=text_font(12), tone="dim")
        self._resting = holding(row(self.keys, self._hint, STRETCH, self._list, self._send))
        self._resting.setFixedHeight(self._send.sizeHint().height())
        for button in (self._list, self._send):
            button.setMinimumWidth(button.sizeHint().width() + 10)
        self.setObjectName("footer")
        self.setLayout(column(self._writing, self._resting, margins=(8, 7, 16, 7)))
        self._show_state()

    def follow(self, chat: str) -> None:
        if chat != self._chat:
            self._finish()
            self._chat = chat
            self.watch.follow(chat)

    def offer_keys(self, is_offered: bool) -> None:
        self._hint.setText(_HINT * is_offered)
        self.keys.setVisible(is_offered)
        self._show_state()

    def write(self, comment: Comment) -> None:
        """What was being written is saved first."""
        if not self._draft or self._draft.id != comment.id:
            self._finish()
            self._draft = comment
            self._editor.set_text(comment.text)
            self._place.setText(one_line(comment.place))
        self._show_state()
        self._editor.setFocus()

    def card_for(self, comment: Comment, is_at_its_lines: bool) -> QWidget:
        place = one_line(comment.place).rpartition("/")[2]
        said = place if is_at_its_lines else f"{place}, which is not in this diff as it was"
        edit = Button(
            on_click=partial(self.write, comment), style="quiet", icon="square-pen", tip="Edit comment"
        )
        remove = Button(
            on_click=lambda: self._link.do(RemoveComment(comment.chat, comment.id)),
            style="quiet",
            icon="trash-2",
            tip="Remove comment",
        )
        heading = row(
            Icon("message-square", "link", 14),
            4,
            Label(said, text_font(12), "dim"),
            STRETCH,
            edit,
            remove,
            spacing=2,
        )
        quote: list[Part] = [] if is_at_its_lines else [CodeCard("Quoted lines", comment.quote, 3), 6]
        return Card(column(heading, *quote, Paragraph(comment.text), spacing=0, margins=(12, 4, 6, 10)))

    async def save_draft(self) -> None:
        if saving := self._written():
            await self._link.run(saving)

    def _written(self) -> SaveComment | None:
        draft, text = self._draft, self._editor.text()
        is_worth_it = draft and text.strip() and draft.chat in self._link.chats
        return SaveComment(replace(draft, text=text)) if draft and is_worth_it else None

    def _finish(self) -> None:
        if saving := self._written():
            self._link.do(self._save(saving))
        self._close()

    async def _save(self, saving: SaveComment) -> None:
        try:
            await self._link.run(saving)
        except RoostError:
            if not self._draft:  # so that what was typed is not lost
                self.write(saving.comment)
            raise

    def _remove_draft(self) -> None:
        assert self._draft
        self._link.do(RemoveComment(self._draft.chat, self._draft.id))
        self._close()

    def _close(self) -> None:
        if self._draft:
            self._draft = None
            self.done_writing.emit()
            self._show_state()

    def _take_escape(self, event: QKeyEvent) -> bool:
        if event.key() == Qt.Key.Key_Escape:
            self._close()
        return event.key() == Qt.Key.Key_Escape

    async def _send_all(self) -> None:
        self._send.setEnabled(False)
        try:
            self._open_chat((await self._link.run(SendComments(self._chat))).chat)
        finally:
            self._send.setEnabled(True)

    def _take(self, comments: list[Comment] | None) -> None:
        self.comments = comments or []
        self._show_state()
        self.changed.emit()

    def _entries(self) -> Iterator[Entry]:
        for comment in self.comments:
            text = f"{one_line(comment.place)}  {first_line(comment.text, 50)}"
            yield Entry(text, partial(self.sought.emit, comment))

    def _show_state(self) -> None:
        if self.parentWidget():
            self.setVisible(bool(self._draft or self.comments or self._hint.text()))
        self._writing.setVisible(self._draft is not None)
        self._resting.setVisible(self._draft is None)
        self._remove.setVisible(bool(self._draft and self._draft.text))
        self._list.setText(counted(len(self.comments), "comment"))
        for button in (self._list, self._send):
            button.setVisible(bool(self.comments))
