"""The current look. Painters read `look` as they paint; whoever caches a colour listens to `changed`."""

from string import Template

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from roost.host.folders import bundled
from roost.model.settings import Appearance, Settings
from roost.ui.theme.colors import THEMES, Token
from roost.ui.theme.fonts import load_fonts, text_font

_ROLES: dict[QPalette.ColorRole, Token] = {
    QPalette.ColorRole.Window: "page",
    QPalette.ColorRole.WindowText: "text",
    QPalette.ColorRole.Base: "card",
    QPalette.ColorRole.AlternateBase: "page",
    QPalette.ColorRole.Text: "text",
    QPalette.ColorRole.PlaceholderText: "hint",
    QPalette.ColorRole.Button: "card",
    QPalette.ColorRole.ButtonText: "text",
    QPalette.ColorRole.Highlight: "selection",
    QPalette.ColorRole.HighlightedText: "text",
    QPalette.ColorRole.Link: "link",
}


class Look(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.appearance = Appearance.DARK  # never SYSTEM: that is resolved
        self.colors = THEMES[self.appearance]
        self.text_size = Settings().text_size
        self._settings: Settings | None = None

    @property
    def is_decorated(self) -> bool:
        """High contrast has no glows or tints."""
        return self.appearance is not Appearance.HIGH_CONTRAST

    def color(self, token: Token, opacity: float = 1) -> QColor:
        color = QColor(self.colors[token])
        color.setAlphaF(opacity)
        return color

    def apply(self, settings: Settings) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        is_first = self._settings is None
        self._settings = settings
        if is_first:
            load_fonts()
            app.setStyle("Fusion")
            app.setFont(text_font())
            app.styleHints().colorSchemeChanged.connect(self._follow_system)
        appearance = settings.appearance
        if appearance is Appearance.SYSTEM:
            is_light = app.styleHints().colorScheme() == Qt.ColorScheme.Light
            appearance = Appearance.LIGHT if is_light else Appearance.DARK
        if is_first or (appearance, settings.text_size) != (self.appearance, self.text_size):
            self.appearance, self.colors, self.text_size = appearance, THEMES[appearance], settings.text_size
            self._restyle(app)
            self.changed.emit()

    def _follow_system(self) -> None:
        assert self._settings
        self.apply(self._settings)

    def _restyle(self, app: QApplication) -> None:
        palette = QPalette(self.color("card"), self.color("page"))
        for role, token in _ROLES.items():
            palette.setColor(role, self.color(token))
        app.setPalette(palette)
        sheet = Template((bundled("resources") / "roost.qss").read_text())
        app.setStyleSheet(sheet.substitute({str(token): color for token, color in self.colors.items()}))


look = Look()
