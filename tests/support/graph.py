"""Source trees for the code graph, their indexes and its processes."""

from contextlib import closing, suppress

import psutil
import pytest

from roost.host.folders import INDEXER_OPTION
from roost.knowledge.graph.index import Index
from roost.knowledge.graph.indexer import answer
from roost.model.operations.exploring import FindSymbol


def indexers(parent=None):
    """Those that a runtime has started. By default it is the one in this process."""
    found = []
    for each in (parent or psutil.Process()).children():
        with suppress(psutil.Error):
            found += [each] if INDEXER_OPTION in each.cmdline() else []
    return found


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def many_files(count, functions=1):
    return {
        f"many/file{file}.py": "".join(
            f"def work_{file}_{each}(a): return shared(a)\n" for each in range(functions)
        )
        for file in range(count)
    }


class Graph:
    """An index in the test's own process."""

    def __init__(self, graphs, root):
        self.root, self.index = root, Index(graphs, root)
        self.close = self.index.close

    def __call__(self, query):
        self.index.refresh()
        return answer(self.index, query)

    def put(self, files):
        put(self.root, files)

    def places(self, name):
        return [f"{each.path}:{each.line}" for each in self(FindSymbol(name)).symbols]

    def paths(self):
        self.index.refresh()
        return {path for (path,) in self.index.database.execute("SELECT path FROM files")}


@pytest.fixture
def graph(sandbox):
    with closing(Graph(sandbox.folders.graphs, sandbox.project)) as made:
        yield made
