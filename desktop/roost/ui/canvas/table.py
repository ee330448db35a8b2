"""The same chats as a table: sortable, and readable by a screen reader."""

from functools import partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QSortFilterProxyModel, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from roost.ui.canvas.faces import Deed, Face, Picture
from roost.ui.theme import look
from roost.ui.theme.fonts import code_font, text_font
from roost.ui.theme.icons import icon_pixmap
from roost.ui.widgets.button import Button
from roost.ui.widgets.entry_list import Index
from roost.ui.widgets.layout import STRETCH, column, holding, replace_contents, row
from roost.ui.widgets.text import Label, plain_tip

Role = Qt.ItemDataRole
WIDTHS = {
    "Chat": 156, "State": 176, "Owner": 130, "Task": 150, "Conflicts": 250, "Pull request": 190, "Time": 66,
    "Agent": 120, "Memory": 80, "Branch": 144, "Changes": 102, "Project": 76, "Waits for": 104,
}  # fmt: skip
HEADINGS = list(WIDTHS)
_OCCASIONAL = ("Owner", "Task", "Conflicts", "Pull request")  # shown only while some row has one
_TWO_LINES = 44


class _Model(QAbstractTableModel):
    picture = Picture()

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.picture.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(HEADINGS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        is_named = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return HEADINGS[section] if is_named else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        line, heading = self.picture.rows[index.row()], HEADINGS[index.column()]
        cell, face = line.cells[heading], self.picture.faces[line.chat.id]
        match role:
            case Role.DisplayRole if heading in ("Task", "Agent", "Changes", "Pull request"):
                return cell.text.replace(" · ", "\n", 1)
            case Role.DisplayRole | Role.AccessibleTextRole:
                return cell.text
            case Role.UserRole:
                return cell.text.casefold() if cell.value is None else float(cell.value)
            case Role.ToolTipRole:
                return plain_tip(cell.text)
            case Role.DecorationRole if heading == "State":
                return QIcon(icon_pixmap(face.icon, look.colors[face.tone], 15, 2))
            case Role.DecorationRole if heading == "Conflicts" and cell.text:
                return QIcon(icon_pixmap("triangle-alert", look.colors["error"], 15, 2))
            case Role.ForegroundRole if heading == "Conflicts":
                return look.color("error")
            case Role.ForegroundRole if heading != "Chat":
                return look.color(face.tone if heading == "State" else "dim")
            case Role.FontRole:
                return code_font(12) if heading == "Branch" else text_font(13 if heading == "Chat" else 12)
        return None


class ChatTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self._sorted = QSortFilterProxyModel(self)
        self._sorted.setSourceModel(self._model)
        self._sorted.setSortRole(Role.UserRole)
        self.setModel(self._sorted)
        self.setAccessibleName("Chats and tasks")
        self.setAccessibleDescription("Enter opens a chat. The digits 1 to 9 sort by that column.")
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(_TWO_LINES)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.setSortingEnabled(True)
        for place, width in enumerate(WIDTHS.values()):
            header.resizeSection(place, width)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._on_menu)
        self.doubleClicked.connect(self.open_current)

    @property
    def face(self) -> Face | None:
        return self._model.picture.faces.get(self._chat_at(self.currentIndex()))

    def show_picture(self, picture: Picture) -> None:
        self._show_rows(picture)
        for heading in _OCCASIONAL:
            is_used = any(line.cells[heading].text for line in picture.rows)
            self.setColumnHidden(HEADINGS.index(heading), not is_used)

    def _show_rows(self, picture: Picture) -> None:
        model, chats = self._model, [line.chat.id for line in picture.rows]
        if chats == [line.chat.id for line in model.picture.rows]:
            before, model.picture = model.picture, picture
            for place, (old, new) in enumerate(zip(before.rows, picture.rows, strict=True)):
                if old != new:
                    model.dataChanged.emit(model.index(place, 0), model.index(place, len(HEADINGS) - 1))
            return
        current, offset = self._chat_at(self.currentIndex()), self.verticalScrollBar().value()
        model.beginResetModel()
        model.picture = picture
        model.endResetModel()
        if current in chats:
            self.setCurrentIndex(self._sorted.mapFromSource(model.index(chats.index(current), 0)))
        else:
            self.setCurrentIndex(self._sorted.index(0, 0))
        self.doItemsLayout()
        self.verticalScrollBar().setValue(offset)

    def open_current(self) -> None:
        if (face := self.face) and face.open:
            face.open()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        place = self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft())
        if (digit := event.key() - Qt.Key.Key_1) in range(9):
            number = [each for each in range(len(HEADINGS)) if not self.isColumnHidden(each)][digit]
            header, up = self.horizontalHeader(), Qt.SortOrder.AscendingOrder
            is_up = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (number, up)
            self.sortByColumn(number, Qt.SortOrder.DescendingOrder if is_up else up)
        elif not (self.face and self.face.take_key(event, place)):
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Letters are the buttons' keys: typing a title must not move to a chat and then stop it."""

    def _chat_at(self, index: QModelIndex) -> str:
        rows = self._model.picture.rows
        return rows[self._sorted.mapToSource(index).row()].chat.id if index.isValid() else ""

    def _on_menu(self, point: QPoint) -> None:
        if (face := self.face) and face.menu:
            face.menu.do(self.viewport().mapToGlobal(point))


class ListView(QWidget):
    """The table, over the buttons of its current row."""

    def __init__(self) -> None:
        super().__init__()
        self.table = ChatTable()
        self._title, self._buttons = Label(), row()
        self._deeds: tuple[Deed, ...] = ()
        bar = holding(row(self._title, STRETCH, self._buttons, margins=(20, 10, 16, 10)))
        bar.setObjectName("footer")
        self.setLayout(column(self.table, bar, spacing=0))
        self.setFocusProxy(self.table)
        self.table.selectionModel().currentChanged.connect(self._show_buttons)

    def show_picture(self, picture: Picture) -> None:
        self.table.show_picture(picture)
        self._show_buttons()

    def _show_buttons(self) -> None:
        face = self.table.face
        self._title.setText(face.title if face else "No chats yet")
        if (deeds := face.deeds if face else ()) != self._deeds:
            self._deeds = deeds
            opening = [Button("Open", self.table.open_current)] if face else []
            replace_contents(self._buttons, *opening, *map(self._button, deeds))

    def _button(self, deed: Deed) -> Button:
        if deed.icon:
            button = Button(style="quiet", icon=deed.icon, tip=deed.tip)
        else:
            button = Button(deed.text, style="primary" if deed.is_primary else "outline", tip=deed.tip)
        button.setAccessibleName(deed.text)
        button.clicked.connect(partial(self._do, deed, button))
        return button

    def _do(self, pressed: Deed, button: Button) -> None:
        """The row may have changed since the button was made."""
        for deed in self.table.face.deeds if self.table.face else ():
            if deed == pressed:
                deed.do(button.mapToGlobal(button.rect().bottomLeft()))
