"""What a project lets agents do unasked: a level, and rules for commands."""

import re
import shlex
from dataclasses import dataclass
from enum import StrEnum

from roost.model import limits

# Only what every shell reads as a plain word: no operator, redirection, expansion, escape or line break.
_WORD = r"""(?:[\w@%+=:,./*?~\[\]-]|'[^'\0-\x1f]*'|"[^"$`\\!\0-\x1f]*")++"""
_PLAIN_COMMAND = re.compile(rf"[ \t]*+{_WORD}(?:[ \t]++{_WORD})*+[ \t]*")
_WRAPPER = re.compile(r"(?:(?:/usr|/usr/local|/opt/homebrew)?/bin/)?(?:ba|z|da)?sh -l?c")
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]*|-m")
_LEADS_ON = ("run", "exec", "-m")
# Whatever follows one of these decides what it does, so only the exact command is offered.
_TOO_WIDE = re.compile(
    r"(?:.*/)?(?:(?:ba|z|da|k|fi)?sh|env|sudo|doas|xargs|find|eval|exec|command|time|timeout|nice|nohup|watch|ssh|rm|dd|awk|sed)"
)
_NEEDS_A_SUBCOMMAND = re.compile(
    r"(?:.*/)?(?:python[\d.]*|node|deno|bun|ruby|perl|php|git|gh|npm|npx|pnpm|yarn|uvx?|cargo|go|docker|kubectl)"
)


class Level(StrEnum):
    ASK = "ask"  # whenever the agent does
    EDITS = "edits"  # accept edits inside the chat's folder
    SANDBOXED = "sandboxed"  # also accept commands that stay inside the agent's own sandbox


@dataclass(frozen=True)
class Rule:
    words: tuple[str, ...]  # as `plain_words` gives them
    is_prefix: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.words) + " ..." * self.is_prefix

    def matches(self, words: tuple[str, ...]) -> bool:
        return bool(self.words) and (words[: len(self.words)] if self.is_prefix else words) == self.words


def plain_words(command: str) -> tuple[str, ...]:
    """A simple command's words, each in one spelling. Nothing, if a shell could make more of it than that."""
    if len(command) > limits.RULE_CHARACTERS or not _PLAIN_COMMAND.fullmatch(command):
        return ()
    written = re.findall(_WORD, command)
    meant = shlex.split(command)
    if len(meant) == 3 and _WRAPPER.fullmatch(" ".join(meant[:2])):
        return plain_words(meant[2])
    # Quoting changes what a pattern or an assignment does, so those stay as they were written.
    return tuple(
        raw if re.search(r"[*?~\[=]", word) else shlex.quote(word)
        for raw, word in zip(written, meant, strict=True)
    )


def rules_for(words: tuple[str, ...]) -> tuple[Rule, ...]:
    """Those worth offering for a command: a prefix where one is narrow enough, then the command itself."""
    if not words:
        return ()
    prefix = list(words[:1])
    if _NEEDS_A_SUBCOMMAND.fullmatch(words[0]):
        for word in words[1:3]:
            if _SUBCOMMAND.fullmatch(word) and (len(prefix) == 1 or prefix[-1] in _LEADS_ON):
                prefix.append(word)
            else:
                break
    last = prefix[-1]
    is_open = (
        "=" in words[0]
        or last in _LEADS_ON
        or _TOO_WIDE.fullmatch(last)
        or _NEEDS_A_SUBCOMMAND.fullmatch(last)
    )
    return (Rule(words),) if is_open else (Rule(tuple(prefix), is_prefix=True), Rule(words))
