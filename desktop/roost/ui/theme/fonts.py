"""The three bundled typefaces. Sizes are in pixels."""

from functools import cache

from PySide6.QtGui import QFont, QFontDatabase

from roost.host.folders import bundled

TEXT_FAMILY = "Inter"
CODE_FAMILY = "JetBrains Mono"
TITLE_FAMILY = "Advent Pro"


@cache
def load_fonts() -> None:
    for file in bundled("fonts").glob("*.[ot]tf"):
        QFontDatabase.addApplicationFont(str(file))


def text_font(size: int = 14, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    return _font(TEXT_FAMILY, size, weight)


def code_font(size: int = 13) -> QFont:
    font = _font(CODE_FAMILY, size, QFont.Weight.Normal)
    font.setFeature(QFont.Tag("calt"), 0)  # a command must show the very characters that will run
    return font


def title_font(size: int = 20) -> QFont:
    return _font(TITLE_FAMILY, size, QFont.Weight.DemiBold)


def _font(family: str, size: int, weight: QFont.Weight) -> QFont:
    font = QFont([family, TEXT_FAMILY])  # Inter supplies the scripts that the other two lack
    font.setPixelSize(size)
    font.setWeight(weight)
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font
