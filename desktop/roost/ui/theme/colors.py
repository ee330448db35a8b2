"""Every colour in Roost, as tokens."""

from collections.abc import Mapping
from typing import Literal

from roost.model.settings import Appearance

Token = Literal[
    "page", "sidebar", "card", "line", "text", "dim", "hint", "link", "user",
    "ok", "waiting", "error", "code", "accent", "on_accent", "selection", "wire", "shadow",
]  # fmt: skip

Colors = Mapping[Token, str]

_TABLE: dict[Token, tuple[str, str, str]] = {
    # dark, light, high contrast
    "page": ("#0e141b", "#f7f9fc", "#000000"),
    "sidebar": ("#0a0f15", "#eef2f7", "#000000"),
    "card": ("#151d27", "#ffffff", "#000000"),
    "line": ("#243040", "#d9e0e9", "#b8c2cc"),
    "text": ("#e3e9f0", "#17212c", "#ffffff"),
    "dim": ("#8d9bac", "#5b6978", "#dde3ea"),
    "hint": ("#8d9bac", "#5b6978", "#939ca6"),  # an empty field's example must not pass for its value
    "link": ("#6db8f2", "#0d67a5", "#8fd0ff"),
    "user": ("#12304a", "#e0eefa", "#06294a"),
    "ok": ("#9bd85a", "#23722f", "#a8f060"),
    "waiting": ("#f2b84b", "#946200", "#ffd24d"),
    "error": ("#f47870", "#c2352b", "#ff9a94"),
    "code": ("#f5a35c", "#b4500a", "#ffbb80"),
    "accent": ("#0d67a5", "#0d67a5", "#8fd0ff"),
    "on_accent": ("#ffffff", "#ffffff", "#000000"),
    "selection": ("#24557f", "#b9dbf7", "#0b4f8a"),
    "wire": ("#46576b", "#9aa8b8", "#b8c2cc"),
    "shadow": ("#000000", "#000000", "#000000"),
}

THEMES: dict[Appearance, Colors] = {
    appearance: {token: values[column] for token, values in _TABLE.items()}
    for column, appearance in enumerate((Appearance.DARK, Appearance.LIGHT, Appearance.HIGH_CONTRAST))
}
