"""The settings page. Each change is saved as it is made."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from roost.host.folders import Folders
from roost.model.operations.system import ChangeSetting, ReadSettings
from roost.model.settings import RESERVES, TASKS_AT_ONCE, TEXT_SIZES, Appearance, Settings
from roost.ui.link import Link
from roost.ui.pages.about import show_log
from roost.ui.pages.frame import Header, ScrollingColumn
from roost.ui.settings.anywhere import AnywhereSettings
from roost.ui.settings.bridge import BridgeSettings
from roost.ui.settings.clients import Clients
from roost.ui.settings.lists import AgentList, ServerList
from roost.ui.settings.permissions import Permissions
from roost.ui.settings.tick import SettingTick
from roost.ui.settings.updates import Updates
from roost.ui.settings.workers import WorkerSettings
from roost.ui.theme.fonts import code_font, text_font, title_font
from roost.ui.tray.hotkey import Hotkey
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.dropdown import Dropdown
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.field import Field
from roost.ui.widgets.layout import STRETCH, Part, TabbedInOrder, column, holding, row
from roost.ui.widgets.picker import Picker
from roost.ui.widgets.text import Label, note
from roost.ui.widgets.toggles import Segments


class SettingsPage(TabbedInOrder):
    def __init__(self, link: Link, folders: Folders, hotkey: Hotkey, picker: Picker) -> None:
        super().__init__()
        self._link = link
        self._settings = link.settings
        self._followers: list[Callable[[Settings], object]] = []
        agents, servers = AgentList(link), ServerList(link)
        bridge = BridgeSettings(link, self._change)
        workers, clients = WorkerSettings(link, picker, self._change), Clients(link)
        self._followers += (agents.follow, servers.follow, bridge.follow, workers.follow, clients.follow)
        editor = self._field(
            "editor", "Editor", "code --goto {path}:{line}", lambda settings: settings.editor
        )
        terminal = self._field("terminal", "Terminal", "kitty {script}", lambda settings: settings.terminal)
        keys = self._field("hotkey", "Quick-ask hotkey", "None", lambda settings: settings.hotkey)
        anywhere = AnywhereSettings(hotkey, keys, self._change)
        self._followers.append(anywhere.follow)
        log = Button("Show log", lambda: link.do(show_log(self, folders)), icon="file-text")
        sections = (
            _section(
                "Appearance", _setting("Theme", "", self._themes()), _setting("Text size", "", self._sizes())
            ),
            _section("From anywhere", anywhere),
            _section("Agents", agents),
            _section("Permissions", Permissions(link)),
            _section("Project tools", self._project_tools()),
            _section("MCP servers", servers),
            _section("Workers", workers),
            _section("Workers for other programs", clients),
            _section(
                "Turns",
                _setting(
                    "Time limit",
                    "Stop a turn when its agent has said nothing for this long. Waiting for you, and the "
                    "computer's sleep, do not count. 0 means no limit.",
                    self._number("silence_minutes", "Time limit", "minutes"),
                ),
                _setting(
                    "Sleep",
                    "End an idle agent's process after this long, to resume at your next message. "
                    "0 means never.",
                    self._number("sleep_minutes", "Sleep", "minutes"),
                ),
            ),
            _section("Tasks", *self._task_settings()),
            _section(
                "Opening things",
                _setting("Editor", "Opens a file that a reply names. Empty: Roost looks for one.", editor),
                _setting("Terminal", "Runs an agent's own program. Empty: Roost looks for one.", terminal),
            ),
            _section("VS Code", bridge),
            _section("Version", Updates(link)),
        )
        file = row(Label(str(folders.settings), code_font(12), "dim"), STRETCH, log)
        content = ScrollingColumn(*sections, file, STRETCH, spacing=22)
        places = [Entry(each.accessibleName(), partial(content.bring_to_top, each)) for each in sections]
        header = Header(Label("Settings", title_font()), STRETCH, Dropdown("Go to", lambda: places, picker))
        self.setLayout(column(header, content, spacing=0))
        link.settings_changed.connect(self._follow)
        link.agents_changed.connect(self._refresh)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        async def read() -> None:
            self._follow(await self._link.run(ReadSettings()))

        self._link.do(read())

    def _follow(self, settings: Settings) -> None:
        self._settings = settings
        self._refresh()

    def _refresh(self) -> None:
        for follow in self._followers:
            follow(self._settings)

    def _change(self, name: str, value: object) -> None:
        async def change() -> None:
            try:
                await self._link.run(ChangeSetting(name, value))
            finally:
                self._refresh()

        self._link.do(change())

    def _themes(self) -> Part:
        names = {each: each.replace("-", " ").capitalize() for each in Appearance}
        themes = Segments(names, lambda chosen: self._change("appearance", chosen.value))
        self._followers.append(lambda settings: themes.light(settings.appearance))
        return themes

    def _project_tools(self) -> Part:
        tick = SettingTick("Give agents Roost's project tools", "project_tools", self._change)
        self._followers.append(tick.follow)
        about = (
            "With them an agent searches the code graph, works on the plan and uses memory. A change "
            "applies when an agent next starts. The chat's slash commands work either way."
        )
        return column(row(tick, STRETCH), note(about), spacing=2)

    def _task_settings(self) -> list[Part]:
        awake = SettingTick("Keep the computer awake while agents work", "keep_awake", self._change)
        self._followers.append(awake.follow)
        most = f"From {TASKS_AT_ONCE[0]} to {TASKS_AT_ONCE[-1]}. The others wait in the queue."
        floor = "No new task starts while less memory than this is available. 0 means no limit."
        reserve = (
            "The part of each usage window that is kept for your own chats. Queued tasks wait for the reset, "
            f"or go to another subscription. From {RESERVES[0]} to {RESERVES[-1]}."
        )
        return [
            _setting("Tasks at once", most, self._number("tasks_at_once", "Tasks at once", "tasks")),
            _setting("Memory floor", floor, self._number("free_memory_mib", "Memory floor", "MiB")),
            _setting("Reserve", reserve, self._number("reserve_percent", "Reserve", "%")),
            row(awake, STRETCH),
        ]

    def _sizes(self) -> Part:
        def step(by: int) -> None:
            self._change("text_size", self._settings.text_size + by)

        def follow(settings: Settings) -> None:
            size.setText(f"{settings.text_size} px")
            smaller.setEnabled(settings.text_size - 1 in TEXT_SIZES)
            larger.setEnabled(settings.text_size + 1 in TEXT_SIZES)

        smaller = Button(on_click=partial(step, -1), icon="minus", tip="Smaller text")
        larger = Button(on_click=partial(step, 1), icon="plus", tip="Larger text")
        size = Label()
        self._followers.append(follow)
        return row(smaller, size, larger, STRETCH, spacing=10)

    def _number(self, setting: str, name: str, unit: str) -> Part:
        field = self._field(setting, name, "", lambda settings: f"{getattr(settings, setting):.10g}")
        field.setFixedWidth(70)
        return row(field, Label(unit, tone="dim"), STRETCH)

    def _field(self, setting: str, name: str, placeholder: str, read: Callable[[Settings], str]) -> Field:
        def save() -> None:
            if field.isModified():
                field.setModified(False)
                self._change(setting, _typed_value(field.text().strip(), setting))

        def follow(settings: Settings) -> None:
            if not field.isModified() and field.text() != read(settings):
                field.setText(read(settings))

        field = Field(placeholder, name)
        field.editingFinished.connect(save)
        self._followers.append(follow)
        return field


def _typed_value(text: str, setting: str) -> object:
    """What is not a number stays text, so that a setting that needs one refuses it by name."""
    is_number = not isinstance(getattr(Settings(), setting), str) and text.replace(".", "", 1).isdecimal()
    return (float(text) if "." in text else int(text)) if is_number else text


def _section(title: str, *settings: Part) -> QWidget:
    card = Card(column(*settings, spacing=16, margins=(16, 14, 16, 14)))
    section = holding(column(Label(title.upper(), text_font(11), "dim"), card))
    section.setAccessibleName(title)
    return section


def _setting(name: str, explanation: str, control: Part) -> Part:
    notes = [note(explanation)] if explanation else []
    return column(Label(name), control, *notes, spacing=6)
