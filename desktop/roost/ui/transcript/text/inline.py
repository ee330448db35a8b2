"""The Markdown inside a block, as runs. HTML stays text, and an image is only a link to it."""

import re
from collections.abc import Iterable
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference

from roost.ui.transcript.targets import FileLink, Link
from roost.ui.transcript.text.links import find_links, link_to
from roost.ui.transcript.text.runs import PLAIN, Run, Style

References = tuple[tuple[str, str], ...]

_PARSER = MarkdownIt("commonmark", {"html": False, "maxNesting": 8}).enable("strikethrough")
_MARKUP = re.compile(r"[\\`*_~\[<&\n\r\0]")
_EMPHASIS: dict[str, dict[str, Any]] = {
    "strong_open": {"bold": True},
    "em_open": {"italic": True},
    "s_open": {"struck": True},
}


def inline_runs(text: str, folder: str, references: References = (), style: Style = PLAIN) -> list[Run]:
    if not _MARKUP.search(text):
        return [run for run in find_links(text, style, folder) if run.text]
    known = {normalizeReference(label): {"href": url, "title": ""} for label, url in reversed(references)}
    (line,) = _PARSER.parseInline(text, {"references": known})
    runs: list[Run] = []
    link: Link | None = None
    outer: list[tuple[Style, Link | None]] = []
    for token in line.children or ():
        if token.nesting > 0:
            outer.append((style, link))
            if token.type == "link_open":
                link = link_to(str(token.attrs["href"]), folder)
            else:
                style = style._replace(**_EMPHASIS[token.type])
        elif token.nesting < 0:
            style, link = outer.pop()
        elif token.type == "image":
            source = link or link_to(str(token.attrs["src"]), folder)
            label = f"[image: {token.content}]" if token.content else "[image]"
            runs.append(Run(label, style._replace(tone="link" if source else "dim"), source))
        elif token.type in ("softbreak", "hardbreak"):
            runs.append(Run("\n", style))
        else:
            own = style._replace(code=True, tone="code") if token.type == "code_inline" else style
            if link:
                runs.append(Run(token.content, own._replace(tone="link"), link))
            else:
                runs += find_links(token.content, own, folder)
    return [run for run in runs if run.text]


def markdown_of(runs: Iterable[Run]) -> str:
    """Markdown for a part of a block, which has no source of its own."""
    return "".join(_marked(run) for run in runs)


def _marked(run: Run) -> str:
    core = run.text.strip()
    if not core:
        return run.text
    style, marked = run.style, core
    if style.code:
        marked = f"`` {core} ``" if "`" in core else f"`{core}`"
    for is_on, mark in ((style.italic, "*"), (style.bold, "**"), (style.struck, "~~")):
        marked = f"{mark}{marked}{mark}" if is_on else marked
    if run.link and not isinstance(run.link, FileLink) and run.link.url != core:
        marked = f"[{marked}]({run.link.url})"
    return run.text.replace(core, marked, 1)
