"""What echo, printf and a simple sed make of their arguments. None stands for what is not certain."""

import re
from collections.abc import Callable, Sequence

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}
# Nothing repeats but a closing `.*`, so no pattern can take long.
_ATOM = re.compile(r"\\[^\w(){}+?|<>]|\\[tr]|\[\^?[\w <=>-]+\]|\.\*\$?\Z|[^\\*\[]")
_SED_COMMAND = re.compile(
    r"\s*(?:(?P<line>\d+)|/(?P<address>(?:\\.|[^\\/])+)/)?"
    r"(?:d|s(?P<bar>[/|#,:@])(?P<old>(?:\\.|[^\\])+?)(?P=bar)(?P<new>(?:\\.|[^\\&])*?)(?P=bar)(?P<all>g?))"
    r"[ \t]*(?:[;\n]|\Z)"
)

_LineEdit = Callable[[int, str], str | None]


def printed(program: str, arguments: Sequence[str]) -> set[str] | None:
    """Each text that it may print: shells differ over echo's backslashes."""
    if program in ("", ":", "true"):
        return {""}
    if program == "echo":
        options = arguments[0] if arguments and re.fullmatch("-[neE]+", arguments[0]) else ""
        text = " ".join(arguments[bool(options) :]) + ("" if "n" in options else "\n")
        return {text, _unescaped(text)}
    if program != "printf" or not (arguments := arguments[arguments[:1] == ["--"] :]):
        return None
    pieces, values = re.split("(%[sd%])", _unescaped(arguments[0])), list(arguments[:0:-1])
    output: list[str] = []
    while not output or (values and {"%s", "%d"}.intersection(pieces)):
        for piece in pieces:
            is_slot = piece in ("%s", "%d")
            output.append((values.pop() if values else "") if is_slot else piece.replace("%%", "%"))
    return {"".join(output)}


def sed_edit(script: str) -> Callable[[str], str] | None:
    """For substitutions and deletions of lines."""
    edits, place = [], 0
    while script[place:].strip():
        if not (command := _SED_COMMAND.match(script, place)) or not (edit := _line_edit(command)):
            return None
        edits.append(edit)
        place = command.end()

    def apply(text: str) -> str:
        kept = []
        for number, (line, end) in enumerate(re.findall(r"(?=.|\n)([^\n]*)(\n?)", text), 1):
            for edit in edits:
                line = None if line is None else edit(number, line)
            kept.append("" if line is None else line + end)
        return "".join(kept)

    return apply


def _line_edit(command: re.Match[str]) -> _LineEdit | None:
    address, old = _pattern(command["address"] or ""), _pattern(command["old"] or "")
    if not address or not old:
        return None
    new = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), command["new"] or "")

    def edit(number: int, line: str) -> str | None:
        if number != int(command["line"] or number) or not address.search(line):
            return line
        return old.sub(lambda _: new, line, count=0 if command["all"] else 1) if command["old"] else None

    return edit


def _pattern(basic: str) -> re.Pattern[str] | None:
    atoms = _ATOM.findall(basic)
    if "".join(atoms) != basic:
        return None
    try:
        return re.compile("".join(each if each[0] in "\\[.^$" else re.escape(each) for each in atoms))
    except re.error:
        return None


def _unescaped(text: str) -> str:
    return re.sub(r"\\([ntr0\\])", lambda found: _ESCAPES.get(found[1], found[1]), text)
