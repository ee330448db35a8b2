"""What a project lets agents do unasked: a level, and rules for commands."""

import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from roost.model import limits

# Only what every shell reads as a plain word: no operator, redirection, expansion, escape or line break.
_WORD = r"""(?:[\w@%+=:,./*?~\[\]-]|'[^'\0-\x1f]*'|"[^"$`\\!\0-\x1f]*")++"""
_PLAIN_COMMAND = re.compile(rf"[ \t]*+{_WORD}(?:[ \t]++{_WORD})*+[ \t]*")
_WRAPPER = re.compile(r"(?:(?:/usr|/usr/local|/opt/homebrew)?/bin/)?(?:ba|z|da)?sh -l?c")
# A prefix allows whatever follows it, so only checks, builds and commands that look are offered one.
_CHECK = "pytest|unittest|mypy|pyright|ruff|jest|vitest|mocha|eslint|tsc|rspec|rubocop|phpunit|ctest"
_RUNNER = "uv run|poetry run|bundle exec|pnpm exec|npx"
_NARROW = re.compile(
    rf"(?:(?:{_RUNNER}) )?(?:[\w./-]*/)?(?:python[\d.]* -m )?(?:{_CHECK})"
    r"|(?:npm|pnpm|yarn) (?:test|run [a-z][\w:-]*)"
    r"|(?:cargo|go|dotnet|swift) (?:test|build|check|clippy|vet)"
    r"|git (?:status|diff|log|show|blame)"
    r"|ls|echo|mkdir|touch"
)
_LONGEST_PREFIX = 5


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


def unwrapped(command: str) -> str:
    """For an approval: the script of Codex's `bash -c`. A shell such as `./bash` must stay in view."""
    with suppress(ValueError):  # a quote is left open
        if len(command) <= limits.RULE_CHARACTERS and _is_wrapper(meant := shlex.split(command)):
            return meant[2]
    return command


def _is_wrapper(words: list[str]) -> bool:
    return len(words) == 3 and bool(_WRAPPER.fullmatch(" ".join(words[:2])))


def plain_words(command: str) -> tuple[str, ...]:
    """A simple command's words, each in one spelling. Nothing, if a shell could make more of it than that."""
    if len(command) > limits.RULE_CHARACTERS or not _PLAIN_COMMAND.fullmatch(command):
        return ()
    written = re.findall(_WORD, command)
    meant = shlex.split(command)
    if _is_wrapper(meant):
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
    starts = (words[:count] for count in range(1, _LONGEST_PREFIX + 1))
    prefix = next((each for each in starts if _NARROW.fullmatch(" ".join(each))), None)
    return (Rule(prefix, is_prefix=True), Rule(words)) if prefix else (Rule(words),)
