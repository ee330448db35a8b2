"""The size of the code graph's answers, and how many of its processes wait, for how long."""

import asyncio

import pytest

from roost.knowledge.graph.lookup import _EXCERPT_HEADING
from roost.model import limits
from roost.model.code_text import as_text
from roost.model.errors import RoostError
from roost.model.operations import exploring
from roost.model.operations.system import TrustProject
from tests.support.graph import indexers, put
from tests.support.waiting import until


async def ask(roost, query, *arguments, root=None, **options):
    return await roost.run(query(*arguments, **options, workspace_root=str(root or roost.sandbox.project)))


@pytest.mark.parametrize(
    ("query", "name", "field"),
    [
        (exploring.FindSymbol, "test_it", "symbols"),
        (exploring.SearchCode, "it", "symbols"),
        (exploring.FindReferences, "shared", "references"),
        (exploring.FindImpact, "shared", "dependents"),
        (exploring.FindTests, "shared", "tests"),
    ],
)
async def test_the_results_of_a_query(sandbox, roost, query, name, field):
    put(sandbox.project, {"lib.py": "def shared(): pass\n"})
    for over in (0, 1):
        numbers = range(limits.GRAPH_RESULTS + over)
        source = "".join(f"class Test{each}:\n    def test_it(self): shared()\n" for each in numbers)
        put(sandbox.project, {"test_all.py": source})
        answer = await ask(roost, query, name, limit=limits.GRAPH_RESULTS)
        assert (len(getattr(answer, field)), "Cut short" in as_text(answer)) == (limits.GRAPH_RESULTS, over)
        with pytest.raises(RoostError, match="limit must be from 1 to 5,000, not 5,001"):
            await ask(roost, query, name, limit=limits.GRAPH_RESULTS + 1)


def function(size):
    lines = ("def long():" + "\n    work(1234567890)" * size)[: size - 30].rpartition("\n")[0]
    return lines.ljust(size, "#")


async def test_the_text_of_source(sandbox, roost):
    for over in (0, 1):
        source = function(limits.GRAPH_TEXT_CHARACTERS - _EXCERPT_HEADING + over)
        put(sandbox.project, {"a.py": f"{source}\n"})
        answer = await ask(roost, exploring.ReadSource, "long", limits.GRAPH_TEXT_CHARACTERS)
        (excerpt,) = answer.excerpts
        assert (excerpt.text != source, excerpt.is_cut, "[cut at line" in as_text(answer)) == (over,) * 3
        assert source.startswith(excerpt.text) and len(source) - len(excerpt.text) < 100
        with pytest.raises(RoostError, match="from 1,000 to 200,000, not 200,001"):
            await ask(roost, exploring.ReadSource, "long", limits.GRAPH_TEXT_CHARACTERS + 1)


async def test_the_text_of_a_context_pack(sandbox, roost):
    put(sandbox.project, {f"{each}.py": function(limits.GRAPH_TEXT_CHARACTERS // 2) for each in range(9)})
    with pytest.raises(RoostError, match="from 1,000 to 200,000, not 200,001"):
        await ask(roost, exploring.PackContext, "long", limits.GRAPH_TEXT_CHARACTERS + 1)
    text = as_text(await ask(roost, exploring.PackContext, "long", limits.GRAPH_TEXT_CHARACTERS))
    assert limits.GRAPH_TEXT_CHARACTERS // 2 < len(text) <= limits.GRAPH_TEXT_CHARACTERS and "[cut at" in text


async def test_the_indexers_that_wait(sandbox, roost):
    roots = [sandbox.folder(f"project{number}") for number in range(limits.GRAPH_PROCESSES + 1)]
    for root in roots:
        put(root, {"a.py": "def one(): pass\n"})
        await roost.run(TrustProject(str(root)))

    async def leaves(asked, waiting):
        for root in asked:
            assert (await ask(roost, exploring.FindSymbol, "one", root=root)).symbols
        await until(lambda: {each.cmdline()[-1] for each in indexers()} == set(map(str, waiting)))

    first, second, *others, last = roots
    await leaves(roots[:-1], roots[:-1])
    await leaves([first, last], [first, *others, last])
    await leaves([second], [first, second, *others[1:], last])


async def test_how_long_an_indexer_waits(sandbox, roost, monkeypatch):
    monkeypatch.setattr(limits, "GRAPH_IDLE_SECONDS", 2)
    put(sandbox.project, {"a.py": "def one(): pass\n"})
    await ask(roost, exploring.FindSymbol, "one")
    (indexer,) = indexers()
    for _ in range(2):  # each query starts the wait again
        await asyncio.sleep(limits.GRAPH_IDLE_SECONDS * 0.7)
        await ask(roost, exploring.FindSymbol, "one")
        assert indexers() == [indexer]
    await until(lambda: not indexers(), limits.GRAPH_IDLE_SECONDS * 2)
    assert (await ask(roost, exploring.FindSymbol, "one")).symbols
