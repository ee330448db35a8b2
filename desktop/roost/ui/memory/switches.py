"""A chat's memory switches, in its header."""

from functools import partial

from roost.model.chats import folder_name
from roost.model.memory import DEFAULT_SWITCHES, Switches
from roost.model.operations.remembering import SetSwitches
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.button import Button
from roost.ui.widgets.layout import keep_whole
from roost.ui.widgets.menu import PopupMenu
from roost.ui.widgets.text import plain_tip


class SwitchesButton(Button):
    """Before the first prompt there is no chat, so it sets those of the project's new chats."""

    def __init__(self, current: OpenChat) -> None:
        super().__init__(on_click=self._open, icon="brain", tone="dim", tip="Memory switches")
        self._current = current

    def refresh(self, is_roomy: bool) -> None:
        """In a chat it shows only while a switch is on, so that even its bare icon tells as much."""
        current, switches = self._current, self._switches
        names = ["Isolated"] * switches.is_isolated + ["No memory"] * (not switches.reads_memory)
        self.tone = "waiting" if names else "dim"
        self.setText(" · ".join(names) * is_roomy)
        self.setToolTip(plain_tip(f"Memory switches: {', '.join(names).lower() or 'both off'}"))
        keep_whole(self)
        self.setVisible(not current.is_private and (bool(names) or not current.id))
        self.update()

    @property
    def _switches(self) -> Switches:
        owner = self._current.chat or self._current.link.projects.get(self._current.project)
        return owner.memory if owner else DEFAULT_SWITCHES

    def _open(self) -> None:
        current, now, menu = self._current, self._switches, PopupMenu(self)
        change, do = partial(SetSwitches, current.id, current.project), current.link.do
        menu.add("This chat" if current.id else f"New chats in {folder_name(current.project)}")
        menu.add(
            "Isolate from other chats", partial(do, change(is_isolated=not now.is_isolated)), now.is_isolated
        )
        menu.add(
            "Read no saved memory",
            partial(do, change(reads_memory=not now.reads_memory)),
            not now.reads_memory,
        )
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))
