"""Decides what in agent text is a link. Only the web, mail and files in the chat's folder ever are."""

import os.path
import re
from collections.abc import Iterator
from pathlib import Path, PurePath
from urllib.parse import unquote

from roost.ui.transcript.targets import FileLink, Link, WebLink
from roost.ui.transcript.text.runs import Run, Style

_WEB = re.compile(r"https?://[^\s/]|mailto:\S", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:|//|#|$", re.IGNORECASE)
_LINE = re.compile(r"(?::(\d{1,9})(?::\d+|[-–]\d+)?|#L(\d{1,9})(?:C\d+)?(?:-L?\d+)?)$")
_BARE = re.compile(
    r"(?<![\w./@:+~-])(?:"
    r"(?P<url>(?:https?://|www\.)[^\s<>]+)"
    r"|(?P<file>[\w./@+-]+:\d{1,9}(?::\d+|[-–]\d+)?)(?!\w)"
    r"|(?P<mail>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)"
    r")"
)
_FILE_NAME = re.compile(r"(?:\.(?!(?:com|org|net|io|dev|local)$)[a-zA-Z]\w*|/[^\W\d][\w-]*|[a-z]file)$")


def link_to(address: str, folder: str) -> Link | None:
    """What the address of a Markdown link may open."""
    if _WEB.match(address):
        return WebLink(address)
    path, line = _split_line(unquote(address))
    return None if _SCHEME.match(path) else file_link(path.partition("#")[0], folder, line)


def file_link(path: str, folder: str, line: int = 0) -> FileLink | None:
    """Judged by name alone, since drawing must not wait for a disk. `real_path` has the last word."""
    whole = os.path.normpath(PurePath(folder, path))
    return FileLink(whole, line) if "\0" not in whole and PurePath(whole).is_relative_to(folder) else None


def real_path(link: FileLink, folder: str) -> str | None:
    """The file behind any symbolic links, if it still lies in the folder. This reads the disk."""
    path = Path(os.path.realpath(link.path))
    return str(path) if path.is_relative_to(os.path.realpath(folder)) else None


def short_path(path: str, folder: str) -> str:
    return path.removeprefix(folder.rstrip("/") + "/")


def find_links(text: str, style: Style, folder: str) -> Iterator[Run]:
    """The text as runs, with its bare addresses and `path:line` references made links."""
    if style.code and " " in text and text.startswith(folder) and (whole := _reference(text, folder)):
        yield Run(text, style._replace(tone="link"), whole)
        return
    done = 0
    for match in _BARE.finditer(text):
        found = match[0]
        link: Link | None
        if match["url"]:
            found = _without_punctuation(found)
            link = link_to(f"https://{found}" if found.startswith("www") else found, folder)
        else:
            link = _reference(found, folder) if match["file"] else WebLink(f"mailto:{found}")
        if link:
            yield Run(text[done : match.start()], style)
            yield Run(found, style._replace(tone="link"), link)
            done = match.start() + len(found)
    yield Run(text[done:], style)


def _reference(text: str, folder: str) -> FileLink | None:
    path, line = _split_line(text)
    return file_link(path, folder, line) if line and _FILE_NAME.search(path) else None


def _split_line(text: str) -> tuple[str, int]:
    line = _LINE.search(text)
    return (text[: line.start()], int(line[1] or line[2])) if line else (text, 0)


def _without_punctuation(url: str) -> str:
    while url[-1] in ".,;:!?'\"*_~]" or (url[-1] == ")" and url.count(")") > url.count("(")):
        url = url[:-1]
    return url
