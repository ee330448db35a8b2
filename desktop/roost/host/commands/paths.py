"""The paths that a command uses, as far as its text tells."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice
from pathlib import PurePath

from roost.host.commands import programs
from roost.host.commands.syntax import Command, commands_in, expanded
from roost.model import limits

_DEEPEST = 8
_LONGEST_PATH = 4096
_SHELLS = {"ash", "bash", "dash", "ksh", "sh", "zsh"}
_OBEY_THEIR_INPUT = _SHELLS | {"node", "perl", "python", "python3", "read", "ruby", "xargs"}
_KEYWORDS = {"!", "{", "}", "do", "done", "elif", "else", "esac", "fi", "if", "then", "until", "while"}
_WRAPPERS = {
    "command",
    "env",
    "exec",
    "export",
    "nice",
    "nohup",
    "stdbuf",
    "sudo",
    "time",
    "timeout",
    "xargs",
}
_OF_A_WRAPPER = re.compile(r"-.*|[\d.]+[smh]?|\{\}")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_SCRIPT_OPTION = re.compile(r"-[a-z]*c[a-z]*")
_NO_FILE = re.compile(r"/dev/(null|stdout|stderr|tty|zero|fd/\d+)")


class Use(Enum):
    READ = auto()
    NAMED = auto()  # to a program that may do anything with it
    WORKED_IN = auto()  # by such a program
    WRITTEN = auto()


@dataclass(frozen=True)
class PathUse:
    path: str  # in full, with its links and its `..` still to be resolved
    use: Use


def paths_used(
    script: str, folder: str, variables: Mapping[str, str], landmarks: Iterable[str] = ()
) -> list[PathUse]:
    """`landmarks` are folders to recognise within a longer text, even if their names have spaces."""
    starts = [*map(re.escape, sorted(landmarks, key=len, reverse=True)), r"(?<![\w./])(?:\.\.|~)?/"]
    within_text = re.compile(rf"(?:{'|'.join(starts)})[^\s'\"`:;,()<>|&]*")
    uses = _Shell({**variables, "PWD": folder}, within_text, 0).run(commands_in(script))
    found = list(dict.fromkeys(islice(uses, limits.COMMAND_PATHS)))
    return [*found, PathUse("/", Use.WORKED_IN)] if next(uses, None) else found


class _Shell:
    """Follows one shell's folder and variables. It takes every command to run, and to succeed."""

    def __init__(self, variables: Mapping[str, str], within_text: re.Pattern[str], depth: int) -> None:
        self._variables = dict(variables)
        self._within_text = within_text
        self._depth = depth
        self._pushed: list[str] = []

    def run(self, commands: list[Command]) -> Iterator[PathUse]:
        piped: list[PathUse] = []  # what earlier commands of this pipeline have read
        for command in commands:
            used = []
            for each in self._simple(command):
                used.append(each)
                yield each
            if any(PurePath(word).name in _OBEY_THEIR_INPUT for word in command.words[:2]):
                yield from map(_named, piped)
                piped = []
            piped = piped + used if command.is_piped else []

    def _simple(self, command: Command) -> Iterator[PathUse]:
        words, written, fed = (
            [expanded(word, self._variables) for word in each]
            for each in (command.words, command.written, command.fed)
        )
        yield from self._uses(written, Use.WRITTEN)
        for subshell in command.subshells:
            yield from self._child().run(subshell)
        shell, (program, *arguments) = self._unwrapped(words)
        name = PurePath(program).name
        is_harmless = (
            not program or programs.only_reads(name, arguments) or programs.is_prose(name, arguments)
        )
        for substitution in command.substitutions:
            inner = self._child().run(substitution)
            yield from inner if program and is_harmless else map(_named, inner)
        if not is_harmless:
            yield from self._mentions(words[: len(words) - len(arguments)], Use.NAMED)
        if name in ("cd", "popd", "pushd"):
            self._change_folder(name, arguments)
        elif scripts := self._scripts(name, arguments, fed):
            for script in scripts:
                yield from shell._child().run(commands_in(script))
            yield from shell._mentions([word for word in arguments if word not in scripts], Use.NAMED)
        elif program:
            is_only_saved = name in ("cat", "tee") and not command.is_piped
            yield from shell._program(name, arguments, [] if is_only_saved else fed)

    def _program(self, name: str, arguments: list[str], fed: list[str]) -> Iterator[PathUse]:
        shell = self._child()
        for folder in (folders := programs.folders_of(name, arguments)):
            shell._enter(folder)
        given = [word for word in arguments if word not in folders]
        if programs.only_reads(name, arguments):
            yield from shell._mentions([".", *given, *fed], Use.READ)
            return
        yield from shell._uses(["."], Use.WORKED_IN)
        yield from shell._uses(programs.written_by(name, arguments), Use.WRITTEN)
        if programs.is_prose(name, arguments):
            yield from shell._uses(programs.values_of(["--git-dir"], arguments), Use.NAMED)
        else:
            yield from shell._mentions([*given, *fed], Use.READ if name in programs.COPIERS else Use.NAMED)

    def _unwrapped(self, words: list[str]) -> tuple["_Shell", list[str]]:
        """The program with its arguments, and the shell as that program finds it."""
        shell, is_wrapped, before = self._child(), False, ""
        for place, word in enumerate(words):
            if assignment := _ASSIGNMENT.fullmatch(word):
                shell._variables[assignment[1]] = assignment[2][:_LONGEST_PATH]
            elif is_wrapped and before in ("-C", "--chdir"):
                shell._enter(word)
            elif PurePath(word).name in _WRAPPERS:
                is_wrapped = True
            elif not (
                word in _KEYWORDS or (is_wrapped and (before == "-u" or _OF_A_WRAPPER.fullmatch(word)))
            ):
                return shell, words[place:]
            before = word
        self._variables = shell._variables
        return shell, [""]

    def _scripts(self, name: str, arguments: list[str], fed: list[str]) -> list[str]:
        if self._depth > _DEEPEST:
            return []
        if name == "eval":
            return [" ".join(arguments)]
        if name not in _SHELLS:
            return []
        places = (place for place, word in enumerate(arguments) if _SCRIPT_OPTION.fullmatch(word))
        return arguments[next(places, len(arguments)) + 1 :][:1] or fed

    def _change_folder(self, name: str, arguments: list[str]) -> None:
        operands = [word for word in arguments if word == "-" or not word.startswith("-")]
        if name == "popd":
            operands = [self._pushed.pop() if self._pushed else "."]
        elif name == "pushd":
            self._pushed.append(self._variables["PWD"])
        folder = operands[0] if operands else self._variables.get("HOME", "/")
        self._enter(self._variables.get("OLDPWD", ".") if folder == "-" else folder)

    def _enter(self, folder: str) -> None:
        here = self._variables["PWD"]
        self._variables |= {"OLDPWD": here, "PWD": os.path.normpath(PurePath(here, folder))[:_LONGEST_PATH]}

    def _child(self) -> "_Shell":
        return _Shell(self._variables, self._within_text, self._depth + 1)

    def _mentions(self, words: list[str], use: Use) -> Iterator[PathUse]:
        home = self._variables.get("HOME", "~")
        for word in words:
            found = (re.sub("^~", lambda _: home, each) for each in self._within_text.findall(word))
            value = re.sub(r"^(-\w(?=[/.])|[-\w]+=)", "", word)
            whole = [] if "\n" in word else [value]
            yield from self._uses([*whole, *(each for each in found if each not in whole)], use)

    def _uses(self, paths: list[str], use: Use) -> Iterator[PathUse]:
        for path in paths:
            if 0 < len(path) <= _LONGEST_PATH and not _NO_FILE.fullmatch(path):
                yield PathUse(str(PurePath(self._variables["PWD"], path)), use)


def _named(used: PathUse) -> PathUse:
    """What a reader prints may name it to the program that takes that output."""
    return PathUse(used.path, Use.NAMED) if used.use is Use.READ else used
