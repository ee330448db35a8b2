"""What a change may reach: the definitions that use it, those that use them, and so on."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from posixpath import dirname

from roost.knowledge.graph import lookup
from roost.knowledge.graph.index import Index
from roost.knowledge.graph.languages import are_kin, is_test, language_of, module_of
from roost.knowledge.graph.lookup import Found, Mention
from roost.model import limits
from roost.model.code import AffectedTests, Dependent, Impact, SymbolKind

ROUTINES = (SymbolKind.FUNCTION, SymbolKind.METHOD)
COMMON = 3  # a name with more definitions than this says little by itself
_IMPLICITLY_CALLED = re.compile(r"__\w+__|constructor|~\w+|operator\W.*")
_SHARES_ITS_FOLDER = (".go", ".java")


class Reach:
    """One search outwards, which gives each dependent once."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._seen: set[tuple[str, int | None]] = set()  # a file, and a definition's offset or its top level
        self._followed: set[tuple[str, int]] = set()  # a name, in a file
        self._offsets = cache(index.offsets)
        self._definitions = cache(lambda path: lookup.in_file(index, path))
        self._nesting = cache(lambda path: lookup.Nesting(self._definitions(path)))
        self._mentioning = cache(lambda name: lookup.mentioning(index, name))
        self._importers = cache(self._find_importers)

    def of_change(self, name: str, paths: Sequence[str], depth: int) -> Iterator[Dependent]:
        files = self._files_among(paths)
        changed = [each for path in files for each in self._definitions(path)]
        for path in files:
            if is_test(path) and (self._index.root / path).exists():
                yield from self._top_level(path, 1, 0, path, is_test=True)
            else:
                yield from (
                    _dependent(each, 0, path) for each in self._definitions(path) if _is_test_case(each)
                )
        outer, bare = lookup.split_name(name)
        named = lookup.named(self._index, name) if name else []
        # A bare name is taken at its word, and need not be defined any more.
        taken_alone = bare if not (outer and named) else ""
        yield from self.of_definitions([*named, *changed], depth, taken_alone, files)

    def of_definitions(
        self, changed: list[Found], depth: int, name: str = "", files: Sequence[str] = ()
    ) -> Iterator[Dependent]:
        self._seen |= {(each.path, each.definition.at) for each in changed}
        for step in range(1, depth + 1):
            origins: list[tuple[str, Found | None]] = [(name, None)] if name and step == 1 else []
            origins += [(_called_as(each), each) for each in changed]
            changed = []
            for used, origin in origins:
                for dependent, found in self._users(used, origin, step):
                    changed += [found] if found else []
                    yield dependent
            for path in files if step == 1 else ():
                reached = {reached for reached, _ in self._seen}
                for importer, line in self._importers(path).items():
                    if importer not in reached:
                        yield from self._top_level(importer, line, 1, path, is_test(importer))

    def _users(self, name: str, origin: Found | None, step: int) -> Iterator[tuple[Dependent, Found | None]]:
        files = [each for each in self._mentioning(name) if (name, each.file) not in self._followed]
        if files and origin:
            files = self._meaning(origin, name, files)
        for file, path, tests in files:
            self._followed.add((name, file))
            offsets = sorted(self._offsets(file)[name])
            holders = [found for at in offsets if (found := self._holder(path, at))]
            for found in holders:
                if (path, found.definition.at) not in self._seen:
                    self._seen.add((path, found.definition.at))
                    yield _dependent(found, step, name), found
            if not holders:  # otherwise a use at the top level is mostly the import
                line = self._index.text(path).count(b"\n", 0, offsets[-1]) + 1
                yield from (
                    (each, None) for each in self._top_level(path, line, step, name, offsets[-1] in tests)
                )

    def _meaning(self, origin: Found, name: str, files: list[Mention]) -> list[Mention]:
        """The files in which the name may stand for this definition."""
        if self._holder(origin.path, origin.definition.at) not in (origin, None):
            return [each for each in files if each.path == origin.path]  # it is local to a function
        files = [each for each in files if are_kin(each.path, origin.path)]
        if name.startswith(("_", "#")) or len(lookup.named(self._index, name, COMMON + 1)) > COMMON:
            return [each for each in files if self._knows(each.file, each.path, origin)]
        return files

    def _top_level(self, path: str, line: int, step: int, uses: str, is_test: bool) -> Iterator[Dependent]:
        if (path, None) not in self._seen:
            self._seen.add((path, None))
            yield Dependent("", None, path, line, step, uses, is_test)

    def _holder(self, path: str, offset: int) -> Found | None:
        """What is inside a function is out of others' reach, so the function stands for it."""
        found = self._nesting(path).around(offset)
        holder = next(
            (each for each in found if each.definition.kind in ROUTINES), found[-1] if found else None
        )
        return None if holder and holder.definition.kind == SymbolKind.MODULE else holder

    def _knows(self, file: int, path: str, origin: Found) -> bool:
        """Whether a file shows any sign of meaning this one of a name's many definitions."""
        if path == origin.path or path in self._importers(origin.path):
            return True
        if path.endswith(_SHARES_ITS_FOLDER) and dirname(path) == dirname(origin.path):
            return True
        signs = (module_of(origin.path)[-1], origin.definition.container.rpartition(".")[2])
        return any(sign in self._offsets(file) for sign in signs)

    def _find_importers(self, path: str) -> dict[str, int]:
        """The files with an import that names this one, each with that line."""
        if not (stem := module_of(path)[-1]):
            return {}
        whole_word = re.compile(rf"(?<![\w-]){re.escape(stem)}(?![\w-])")
        rows = self._index.database.execute(
            "SELECT path, module, line FROM imports JOIN files ON id = file WHERE instr(module, ?) "
            "ORDER BY path, line DESC",
            (stem,),
        )
        return {
            importer: line
            for importer, module, line in rows
            if whole_word.search(module) and importer != path and are_kin(importer, path)
        }

    def _files_among(self, paths: Sequence[str]) -> list[str]:
        """A folder stands for its files. A file that is gone still has importers."""
        files: list[str] = []
        for path in (lookup.relative(self._index, each) for each in paths):
            folder = "" if path == "." else f"{path}/"
            inside = "SELECT path FROM files WHERE path > ? AND path < ? ORDER BY path"
            rows = self._index.database.execute(inside, (folder, f"{folder}\U0010ffff")).fetchall()
            files += [row[0] for row in rows] or ([path] if language_of(path) else [])
        return list(dict.fromkeys(files))


def impact(index: Index, query: str, name: str, paths: Sequence[str], depth: int, limit: int) -> Impact:
    reached = (each for each in Reach(index).of_change(name, paths, depth) if each.depth)
    found = tuple(islice(reached, limit + 1))
    return Impact(str(index.root), query, found[:limit], len(found) > limit)


def tests(index: Index, query: str, name: str, paths: Sequence[str], depth: int, limit: int) -> AffectedTests:
    reached = Reach(index).of_change(name, paths, depth)
    found = tuple(
        islice((each for each in islice(reached, limits.GRAPH_DEPENDENTS) if each.is_test), limit + 1)
    )
    return AffectedTests(str(index.root), query, found[:limit], len(found) > limit or any(reached))


def _called_as(found: Found) -> str:
    """A constructor or an operator is used under its class's name."""
    name, owner = found.definition.name, found.definition.container.rpartition(".")[2]
    return owner if owner and _IMPLICITLY_CALLED.fullmatch(name) else name


def _is_test_case(found: Found) -> bool:
    return found.is_test and found.definition.kind in ROUTINES


def _dependent(found: Found, step: int, uses: str) -> Dependent:
    kind, line = SymbolKind(found.definition.kind), found.definition.line
    return Dependent(lookup.full_name(found), kind, found.path, line, step, uses, found.is_test)
