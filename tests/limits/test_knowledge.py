import time

import psutil
import pytest

from roost.model import limits
from roost.model.errors import Code, RoostError
from roost.model.operations.exploring import FindSymbol, FindTests, ReadIndex
from roost.model.operations.planning import AddTask, FindNext, ReadBoard
from tests.support.graph import put
from tests.support.own_agent import notices
from tests.support.plans import SPEC, Planner


def asking(roost, query, *arguments, **options):
    return roost.run(query(*arguments, workspace_root=str(roost.sandbox.project), **options))


def text_of(size):
    return "я" * (size - 4) + "END."


async def test_the_instructions(sandbox, builtin, roost):
    for over in (0, 1):
        put(sandbox.project, {"AGENTS.md": text_of(limits.INSTRUCTION_CHARACTERS + over)})
        exchange = await roost.ended(await roost.ask("Hello", builtin))
        assert text_of(limits.INSTRUCTION_CHARACTERS + over)[:-1] in builtin.model.requests[-1].text
        assert ("END." in builtin.model.requests[-1].text, exchange.turn.status) == (not over, "completed")
        assert sum("AGENTS.md is cut" in each and "32,000" in each for each in notices(exchange)) == over


async def test_the_skills(sandbox, builtin, roost):
    for over in (0, 1):
        skills = {"herons": "Wade.", "owls": text_of(limits.SKILL_CHARACTERS - len("Wade.") + over)}
        put(sandbox.project, {f".roost/skills/{name}/SKILL.md": text for name, text in skills.items()})
        exchange = await roost.ended(await roost.ask("Herons and owls", builtin))
        assert [text in builtin.model.requests[-1].text for text in skills.values()] == [True, not over]
        assert (
            sum("owls/SKILL.md is left out" in each and "16,000" in each for each in notices(exchange))
            == over
        )


async def test_a_plan_full_of_tasks(repository, roost):
    task = '[task.{0}]\ntitle = "Task {0}"\nwave = 0\nrequires = ["{1}"]\n'
    count = limits.PLAN_FILE_BYTES // len(task.format(99_999, 99_999))
    chain = "".join(task.format(number, number + 1) for number in range(1, count))
    spec = f'{chain}[task.{count}]\ntitle = "Last"\nwave = 0\n'.ljust(limits.PLAN_FILE_BYTES, "#")
    user = await Planner(roost).write(spec=spec + "#")
    (finding,) = (await user(ReadBoard)).plan.errors
    assert "at most 2 MiB" in finding.text
    put(repository, {SPEC: spec})
    began = time.process_time()
    assert (await user(FindNext)).task.title == "Last"
    assert time.process_time() - began < 15  # work that grows with the square of the tasks takes far more
    with pytest.raises(RoostError, match="would be larger than 2 MiB"):
        await user(AddTask, "One more")
    assert (repository / SPEC).read_text() == spec


async def test_a_source_file(sandbox, roost):
    function = "def work_{:05}(a): return shared(a, a)\n"
    count = limits.GRAPH_FILE_BYTES // len(function.format(0))
    source = "".join(map(function.format, range(count))).ljust(limits.GRAPH_FILE_BYTES, "#")
    put(sandbox.project, {"under.py": source, "over.py": source + "#"})
    status = await asking(roost, ReadIndex)
    assert (status.definitions, [(each.path, each.flaw) for each in status.flawed]) == (
        count,
        [("over.py", "huge")],
    )
    assert len((await asking(roost, FindSymbol, f"work_{count - 1}")).symbols) == 1


async def test_a_file_that_takes_too_long_to_parse(sandbox, roost):
    """The time grows with the square of the comments that are left open."""
    slow, stalling = ("void deep() {}\n" + "/* " * count for count in (2000, 100_000))
    put(sandbox.project, {"slow.c": slow, "stalling.c": stalling})
    before = psutil.Process().cpu_times().children_user
    flaws = {each.path: each.flaw for each in (await asking(roost, ReadIndex)).flawed}
    spent = psutil.Process().cpu_times().children_user - before
    assert flaws == {"slow.c": "partial", "stalling.c": "broken"}
    assert limits.GRAPH_PARSE_SECONDS * 0.8 < spent < limits.GRAPH_PARSE_SECONDS * 2
    assert [each.path for each in (await asking(roost, FindSymbol, "deep")).symbols] == ["slow.c"]


async def test_the_dependents_on_the_way_to_a_test(sandbox, roost):
    users = "".join(f"def user_{number}(): shared()\n" for number in range(limits.GRAPH_DEPENDENTS - 1))
    put(sandbox.project, {"users.py": users, "tests/test_it.py": "def test_it(): shared()\n"})
    began = time.monotonic()
    found = await asking(roost, FindTests, name="shared")
    assert ([each.name for each in found.tests], found.is_cut) == (["test_it"], False)
    assert time.monotonic() - began < 20
    put(sandbox.project, {"more.py": "def another(): shared()\n"})
    found = await asking(roost, FindTests, name="shared")
    assert (found.tests, found.is_cut) == ((), True)


async def test_the_source_files_of_one_graph(sandbox, roost):
    for number in range(limits.GRAPH_FILES - 1):
        if not number % 1000:
            folder = sandbox.folder(f"{sandbox.project.name}/{number}")
        (folder / f"{number}.py").touch()
    put(sandbox.project, {"last.py": "def last(): pass\n"})
    assert (await asking(roost, ReadIndex)).languages == {"Python": limits.GRAPH_FILES}
    put(sandbox.project, {"more.py": ""})
    with pytest.raises(RoostError, match=f"over {limits.GRAPH_FILES:,} source files") as refused:
        await asking(roost, FindSymbol, "last")
    assert refused.value.problem.code is Code.LIMIT
    put(sandbox.project, {".gitignore": "more.py\n"})
    assert len((await asking(roost, FindSymbol, "last")).symbols) == 1
