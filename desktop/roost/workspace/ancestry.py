"""The folders that hold a path, as Git spells it: from the checkout's top, with slashes."""

from collections.abc import Iterable, Iterator


def folders_above(path: str) -> Iterator[str]:
    """The deepest first, without the checkout's top."""
    while path := path.rpartition("/")[0]:
        yield path


def folders_of(paths: Iterable[str]) -> set[str]:
    parents = {path.rpartition("/")[0] for path in paths} - {""}
    return parents.union(*map(folders_above, parents))
