"""A kvx file as it is written. Lines count from 1, and columns from 0."""

from dataclasses import dataclass, field

WORKFLOW = "spec/workflow.kvx"
KVX_FILES = "spec/*.kvx"  # as an entry of `touches`


@dataclass(frozen=True)
class Word:
    """A scalar, or one item of a list, without its quotes."""

    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Entry:
    key: str  # in lower case
    line: int
    text: str  # the value as a scalar
    words: tuple[Word, ...]  # and as a list
    start: int  # of the value, with its quotes or brackets
    end: int


@dataclass(frozen=True)
class Section:
    name: str  # its first part in lower case
    line: int
    entries: dict[str, Entry] = field(default_factory=dict, hash=False)

    @property
    def kind(self) -> str:
        return self.name.partition(".")[0]

    @property
    def id(self) -> str:
        return self.name.partition(".")[2]

    def text(self, key: str) -> str:
        return self.entries[key].text if key in self.entries else ""

    def words(self, key: str) -> tuple[str, ...]:
        return tuple(word.text for word in self.entries[key].words) if key in self.entries else ()

    def line_of(self, key: str) -> int:
        return self.entries[key].line if key in self.entries else self.line


@dataclass(frozen=True)
class Finding:
    path: str  # from the project's folder
    line: int
    message: str
    is_error: bool = True

    @property
    def text(self) -> str:
        return f"{self.path}:{self.line}: {'error' if self.is_error else 'warning'}: {self.message}"


@dataclass(frozen=True)
class KvxFile:
    sections: tuple[Section, ...]
    findings: tuple[Finding, ...]

    def section(self, name: str) -> Section:
        """An empty one, where there is none."""
        return next((each for each in self.sections if each.name == name), Section(name, 1))

    def of_kind(self, kind: str) -> list[Section]:
        return [each for each in self.sections if each.kind == kind and each.id]
