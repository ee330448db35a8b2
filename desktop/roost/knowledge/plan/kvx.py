"""The kvx syntax. It has no escapes, so no TOML or INI parser fits. `${NAME}` is never expanded."""

import re
from collections.abc import Iterator, Mapping, Sequence

from roost.model.errors import RoostError
from roost.model.kvx import Entry, Finding, KvxFile, Section, Word

Value = str | int | Sequence[str]

_LINE = re.compile(r"([^\r\n]*)(\r\n|\n|\r|$)")
_BEFORE_COMMENT = re.compile(r'(?:[^"#]+|"[^"]*"?)*+')
_ITEM = re.compile(r'(?:[^",]+|"[^"]*"?)++')
_BOM = "\ufeff"


def parse(text: str, path: str) -> KvxFile:
    sections: dict[str, Section] = {}
    findings, name = [], ""
    for number, (line, _) in enumerate(_lines(text), 1):
        code = _code_of(line.replace(_BOM, " ", 1) if number == 1 else line)
        said = code.strip()
        key, equals, _ = code.partition("=")
        if said.startswith("[") and said.endswith("]") and said[1:-1].strip():
            first, dot, rest = said[1:-1].strip().partition(".")
            name = f"{first.lower()}{dot}{rest}"
            sections.setdefault(name, Section(name, number))
        elif said.startswith("["):
            findings.append(Finding(path, number, "a section's header must be [name], alone on its line"))
        elif equals and key.strip():
            entry = _entry(key.strip().lower(), number, code, len(key) + 1)
            sections.setdefault(name, Section(name, number)).entries[entry.key] = entry
            if code.count('"') % 2:
                findings.append(Finding(path, number, "a quote is not closed", is_error=False))
        elif said:
            problem = "this value has no key" if equals else "this is neither [section] nor key = value"
            findings.append(Finding(path, number, problem))
    return KvxFile(tuple(sections.values()), tuple(findings))


def with_value(text: str, section: str, key: str, value: str) -> str:
    """Every other byte stays, and so does the choice of quotes."""
    lines = [*_lines(text)]
    if not (found := next((each for each in parse(text, "").sections if each.name == section), None)):
        return with_section(text, section, {key: value})
    if entry := found.entries.get(key):
        line, end = lines[entry.line - 1]
        is_bare = entry.text and line[entry.start : entry.end] == entry.text and entry.text[0] != "["
        written = value if is_bare else _written(value)
        lines[entry.line - 1] = line[: entry.start] + written + line[entry.end :], end
    else:
        header, end = lines[found.line - 1]
        lines[found.line - 1] = f"{header}{end or _line_end(text)}{key} = {_written(value)}", end
    return "".join(line + end for line, end in lines)


def with_section(text: str, name: str, values: Mapping[str, Value]) -> str:
    """At the end. Empty values are left out, and one that would not read back as it is is refused."""
    given = {key: value for key, value in values.items() if value or value == 0}
    width, end = max(map(len, given), default=0), _line_end(text)
    lines = [f"[{name}]", *(f"{key:{width}} = {_written(value)}" for key, value in given.items())]
    for (key, value), line in zip(given.items(), lines[1:], strict=True):
        read = parse(line, "").section("")
        is_same = (
            read.text(key) == str(value) if isinstance(value, str | int) else read.words(key) == (*value,)
        )
        if not is_same:
            raise RoostError(f"kvx has no escapes, so {key} cannot hold that line break or those quotes.")
    gap = "" if not text.removeprefix(_BOM) else end * (1 if text.endswith(("\n", "\r")) else 2)
    return text + gap + "".join(line + end for line in lines)


def _lines(text: str) -> Iterator[tuple[str, str]]:
    return ((each[1], each[2]) for each in _LINE.finditer(text) if each[0])


def _line_end(text: str) -> str:
    return next((end for _, end in _lines(text) if end), "\n")


def _code_of(line: str) -> str:
    found = _BEFORE_COMMENT.match(line)
    return found[0] if found else ""


def _entry(key: str, number: int, code: str, after_equals: int) -> Entry:
    start, end = _trimmed(code, after_equals, len(code))
    whole = _word(code, start, end)
    if end - start >= 2 and (code[start], code[end - 1]) == ("[", "]"):
        words = [
            _word(code, *_trimmed(code, *each.span())) for each in _ITEM.finditer(code, start + 1, end - 1)
        ]
    else:
        words = [whole]
    return Entry(key, number, whole.text, tuple(each for each in words if each.text), start, end)


def _trimmed(code: str, start: int, end: int) -> tuple[int, int]:
    part = code[start:end]
    start += len(part) - len(part.lstrip())
    return start, start + len(part.strip())


def _word(code: str, start: int, end: int) -> Word:
    if end - start >= 2 and code[start] == code[end - 1] == '"':
        start, end = _trimmed(code, start + 1, end - 1)
    return Word(code[start:end], start, end)


def _written(value: Value) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    return str(value) if isinstance(value, int) else f"[{', '.join(map(_written, value))}]"
