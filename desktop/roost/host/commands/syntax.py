"""A shell's text as simple commands. Any text gives some: what is left open ends with the text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_DEEPEST = 20
_OPERATOR = re.compile(r"&>>?|\d{0,2}(?:<<<|<<-?|>>|>\||[<>]&|<>|[<>](?!\())|\|\||\|&|&&|[;&|\n]")
_GAP = re.compile(r"(?:[ \t\r]+|\\\r?\n|#[^\n]*)*")
_VARIABLE = re.compile(r"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\})")
_TILDE = re.compile(r"~(?=/|[\s;&|)]|$)")
_PLAIN = re.compile(r"[^ \t\r\n;&|()<>'\"\\$`~]+")
_PLAIN_IN_QUOTES = re.compile(r"[^\"\\$`]+")
_MARKED_VARIABLE = re.compile("\0([^\0]*)\0")


@dataclass
class Command:
    """Its words hold their variables as marks, for `expanded`."""

    words: list[str] = field(default_factory=list)
    written: list[str] = field(default_factory=list)  # where its output is redirected
    appended: list[str] = field(default_factory=list)  # those of them that keep what they hold
    fed: list[str] = field(default_factory=list)  # here-documents
    subshells: list[list["Command"]] = field(default_factory=list)
    substitutions: list[list["Command"]] = field(default_factory=list)
    is_piped: bool = False  # into the next


def commands_in(script: str) -> list[Command]:
    return _Scanner(script.replace("\0", "")).commands("", 0)


def expanded(word: str, variables: Mapping[str, str]) -> str:
    """A variable that is not known stays as it was written."""
    return _MARKED_VARIABLE.sub(lambda found: variables.get(found[1], f"${found[1]}"), word)


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._documents: list[tuple[Command, str]] = []  # that begin on the next line, with their end marks

    def commands(self, closer: str, depth: int) -> list[Command]:
        found = [Command()]
        while self._match(_GAP) and self._at < len(self._text) and not (closer and self._take(closer)):
            command = found[-1]
            if operator := self._match(_OPERATOR):
                if "<" in operator[0] or ">" in operator[0]:
                    self._redirect(command, operator[0].lstrip("0123456789"), closer, depth)
                    continue
                if operator[0] == "\n":
                    self._read_documents()
                if command.words or command.written or command.subshells or command.substitutions:
                    command.is_piped = operator[0] in ("|", "|&")
                    found.append(Command())
            elif self._take("("):
                command.subshells.append(self._nested(")", depth))
            elif self._take(")"):  # after a pattern of `case`
                found.append(Command())
            else:
                command.words.append(self._word(command, closer, depth))
        return found

    def _nested(self, closer: str, depth: int) -> list[Command]:
        return self.commands(closer, depth + 1) if depth < _DEEPEST else []

    def _redirect(self, command: Command, operator: str, closer: str, depth: int) -> None:
        self._match(_GAP)
        target = self._word(command, closer, depth)
        if operator == "<<<":
            command.fed.append(target)
        elif operator.startswith("<<"):
            self._documents.append((command, target))
        elif ">" in operator and not (operator == ">&" and target.strip("-0123456789") == ""):
            command.written.append(target)
            if operator.endswith(">>"):
                command.appended.append(target)

    def _read_documents(self) -> None:
        for command, mark in self._documents:
            end = re.compile(rf"^\t*{re.escape(mark)}\r?$", re.MULTILINE).search(self._text, self._at)
            if not end:
                break  # a shift in arithmetic, so the lines that follow are commands
            command.fed.append(self._text[self._at : end.start()])
            self._at = end.end()
        self._documents.clear()

    def _word(self, command: Command, closer: str, depth: int) -> str:
        pieces: list[str] = []
        is_quoted = False
        while character := self._text[self._at : self._at + 1]:
            if plain := self._match(_PLAIN_IN_QUOTES if is_quoted else _PLAIN):
                pieces.append(plain[0])
            elif self._take('"'):
                is_quoted = not is_quoted
            elif self._take("\\"):
                pieces.append(self._escaped(is_quoted))
            elif variable := self._match(_VARIABLE):
                pieces.append(f"\0{variable[1] or variable[2]}\0")
            elif character == closer == "`":
                break
            elif self._take("`") or self._take("$(") or self._take("<(") or self._take(">("):
                command.substitutions.append(self._nested("`" if character == "`" else ")", depth))
                pieces.append("$()")
            elif not is_quoted and (self._take("'") or self._take("$'")):
                pieces.append(self._through("'"))
            elif (not pieces or pieces[-1].endswith("=")) and self._match(_TILDE):
                pieces.append("\0HOME\0")
            elif self._take("$") or self._take("~"):
                pieces.append(character)
            else:
                break
        return "".join(pieces)

    def _escaped(self, is_quoted: bool) -> str:
        if self._take("\n") or self._take("\r\n"):
            return ""
        character = self._text[self._at : self._at + 1]
        self._at += len(character)
        return f"\\{character}" if is_quoted and character not in '"\\$`' else character

    def _through(self, closer: str) -> str:
        start, end = self._at, self._text.find(closer, self._at)
        self._at = len(self._text) if end < 0 else end + 1
        return self._text[start : None if end < 0 else end]

    def _take(self, expected: str) -> bool:
        if is_there := self._text.startswith(expected, self._at):
            self._at += len(expected)
        return is_there

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found
