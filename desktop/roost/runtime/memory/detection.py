"""Facts that a project's own files give away. This blocks, so it runs off the loop."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from roost.model.errors import RoostError
from roost.model.worktrees import CommandName
from roost.workspace.project_file import FILE_NAME, commands_of, text_of

_SENTENCES = {
    "test": "Run the tests with `{}`.",
    "lint": "Lint with `{}`.",
    "build": "Build with `{}`.",
    "packages": "Dependencies are installed with `{}`.",
    "check": "Before landing, work must pass `{}`.",
}
_NODE_LOCKS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "package-lock.json": "npm"}
_PYTHON_LOCKS = {"uv.lock": ("uv sync", "uv run "), "poetry.lock": ("poetry install", "poetry run ")}
_BY_MANIFEST = {
    "Cargo.toml": {"test": "cargo test", "build": "cargo build"},
    "go.mod": {"test": "go test ./...", "build": "go build ./..."},
    "pom.xml": {"test": "mvn test"},
    "gradlew": {"test": "./gradlew test"},
}

_Clue = tuple[str, str, str]  # a topic, its command, and the file that says so


@dataclass(frozen=True)
class Fact:
    topic: str
    text: str
    path: str


def detect(folder: Path) -> list[Fact]:
    """One for each topic. A task runner wins over the tools that it may wrap."""
    found: dict[str, Fact] = {}
    for finder in (_roost, _runners, _node, _python, _manifests):
        with suppress(OSError):
            for topic, command, path in finder(folder):
                found.setdefault(topic, Fact(topic, _SENTENCES[topic].format(command), path))
    return list(found.values())


def _roost(folder: Path) -> Iterator[_Clue]:
    with suppress(RoostError):  # a mistake in it is reported where its commands are needed
        for command in commands_of(folder):
            if command.name is CommandName.CHECK:
                yield "check", command.text.strip(), FILE_NAME


def _runners(folder: Path) -> Iterator[_Clue]:
    for name, program in (("Makefile", "make"), ("justfile", "just")):
        for target in re.findall(r"^(test|lint|build)[ \t]*:(?!=)", _read(folder / name), re.MULTILINE):
            yield target, f"{program} {target}", name


def _node(folder: Path) -> Iterator[_Clue]:
    lock = next((name for name in _NODE_LOCKS if (folder / name).is_file()), None)
    program = _NODE_LOCKS[lock] if lock else "npm"
    with suppress(ValueError, RecursionError):
        match json.loads(_read(folder / "package.json")):
            case {"scripts": dict(scripts)}:
                for name in ("test", "lint", "build"):
                    if name in scripts and "no test specified" not in str(scripts[name]):
                        yield name, f"{program} run {name}", "package.json"
    if lock:
        yield "packages", f"{program} install", lock


def _python(folder: Path) -> Iterator[_Clue]:
    lock = next((name for name in _PYTHON_LOCKS if (folder / name).is_file()), None)
    install, runner = _PYTHON_LOCKS[lock] if lock else ("", "")
    manifest = _read(folder / "pyproject.toml")
    for topic, tool, command, files in (
        ("test", "pytest", "pytest", ("pytest.ini", "conftest.py")),
        ("lint", "ruff", "ruff check", ("ruff.toml", ".ruff.toml")),
    ):
        if re.search(rf"^\[tool\.{tool}\b|[\"']{tool}[\"'<>=~\[]", manifest, re.MULTILINE):
            yield topic, runner + command, "pyproject.toml"
        yield from ((topic, runner + command, name) for name in files if (folder / name).is_file())
    if lock:
        yield "packages", install, lock


def _manifests(folder: Path) -> Iterator[_Clue]:
    for name, commands in _BY_MANIFEST.items():
        if (folder / name).is_file():
            yield from ((topic, command, name) for topic, command in commands.items())


def _read(file: Path) -> str:
    with suppress(RoostError):
        return text_of(file)
    return ""
