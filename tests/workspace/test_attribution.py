"""Telling an agent's changes from those that may be the user's."""

import subprocess
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.diffs import hunks
from roost.model.items import ActionKind, ChangeKind, Detail, FileChange, Item, ItemKind, ItemStatus
from roost.workspace.checkpoints.attribution import accounted_for
from roost.workspace.checkpoints.comparing import measured
from roost.workspace.checkpoints.replaying import comparable, is_same, replayed
from tests.support.checkpoints import Folder
from tests.support.tasks import write

texts = st.lists(st.sampled_from(["a", "b", "", "\tc", "d\r", "@@ -1 +1 @@", "-", "+"]), max_size=30).map(
    "\n".join
)


def explains(old, diff, new):
    outcomes = replayed(comparable(old), FileChange("f", ChangeKind.UPDATE, diff))
    return any(is_same(each, comparable(new)) for each in outcomes)


@given(texts, texts)
def test_a_diff_explains_its_own_result_and_no_further_line(old, new):
    old, new = f"{old}.", f"{new}."
    assert explains(old, hunks(old, new), new)
    assert not explains(old, hunks(old, new), f"mine\n{new}")


def test_an_excerpt_explains_a_change_within_lines():
    assert explains("x = old(1)\ny = old(2)\n", hunks("old", "new"), "x = new(1)\ny = new(2)\n")
    assert not explains("x = old(1)\n", hunks("old", "new"), "x = new(3)\n")


def action(kind, detail, status=ItemStatus.DONE):
    return Item("c", "t", 0, ItemKind.ACTION, status, action=kind, ended_at=time.time()), detail


@pytest.fixture
def judge(repository, plain):
    folder = Folder(plain.sandbox, plain.launcher)

    async def accounted(work, where=repository):
        before = await folder.take()
        actions = work()
        _, changes = await measured(folder.git, before, await folder.take())
        return await accounted_for(folder.git, before, changes, actions, where)

    return accounted


@pytest.mark.parametrize(
    ("command", "accounted"),
    [
        ("cat > a <<'E'\nsome text\nE", ("src/a",)),
        (r"printf 'x\ny\n' >> ../README.md", ("README.md",)),
        ("cp ../README.md copy; chmod +x old", ("src/copy", "src/old")),
        ("cd .. && mv src lib", ("lib/old", "src/old")),
        ("echo unnamed | xargs touch; git add .", ()),
        ("seq 5 > numbers", ()),
        ("mkdir -p docs && git mv ../README.md docs/", ("README.md", "src/docs/README.md")),
        ("cp -r ../src ../lib && rm o*", ("lib/old", "src/old")),
        ("mv old new && echo -n more >> new; ln -s new link", ("src/link", "src/new", "src/old")),
        (r"""sh -c "printf '%s=%d\n' a 1 b 2" > /dev/null; (cd ..; : > README.md)""", ("README.md",)),
        (r"printf '%s=%d%%\n' a 1 b 2 | tee -a old", ("src/old",)),
        (r"sh -c 'sed -i -e /^t[wx]o$/d -e 1s/.*/1/ ../README.md'", ("README.md",)),
        (r"sed -i 's|e|(\.)|g; s/^t/+/' ../README.md", ("README.md",)),
        (r"sed -i 's/\(o\)*l/\1/' old", ()),
    ],
)
async def test_a_command_explains_what_its_text_shows(sandbox, repository, judge, command, accounted):
    write(repository, {"src/old": "old\n"})

    def work():
        subprocess.run(["sh", "-c", command], cwd=repository / "src", env=sandbox.environment, check=True)
        return [action(ActionKind.COMMAND, Detail(command))]

    assert await judge(work, repository / "src") == accounted


@pytest.mark.parametrize(
    ("before", "command", "after"),
    [
        ("sed -i 's/a - b/b - a/' m.py", "sed -i 's/Z = 1/Z = 2/' m.py", ""),
        ("sed -i 's/X = True/X = False/; s/Y = False/Y = True/' m.py", "echo Z = 3 >> m.py", ""),
        ("sed -i 's/^Z/\t&/' m.py", "echo '# x' >> m.py", ""),
        ("sed -i 2,3d m.py", "echo more >> m.py", ""),
        (": > m.py", "echo more >> m.py", ""),
        ("chmod +x m.py", "echo more >> m.py", ""),
        ("", "sed -i s/1/2/ m.py", "rm m.py"),
        ("mkdir docs; cp m.py docs; touch docs/empty; ln -s ../m.py docs/link", "mkdir -p docs", ""),
    ],
)
async def test_a_command_does_not_explain_the_users_change(
    sandbox, repository, judge, before, command, after
):
    write(repository, {"m.py": "return a - b\nX = True\nY = False\nZ = 1\n"})

    def work():
        for script in (before, command, after):
            subprocess.run(["sh", "-c", script], cwd=repository, env=sandbox.environment, check=True)
        return [action(ActionKind.COMMAND, Detail(command))]

    assert await judge(work) == ()


async def test_a_file_that_changed_after_its_command_is_not_explained(repository, judge):
    def work():
        ran = action(ActionKind.COMMAND, Detail("echo same > a"))
        while not (repository / "a").exists() or (repository / "a").stat().st_ctime <= ran[0].ended_at:
            write(repository, {"a": "same\n"})
        return [ran]

    assert await judge(work) == ()


@pytest.mark.parametrize(("status", "accounted"), [("done", ("README.md", "moved")), ("denied", ())])
async def test_an_edit_explains_a_move_if_it_was_made(repository, judge, status, accounted):
    def work():
        old = (repository / "README.md").rename(repository / "moved").read_text()
        write(repository, {"moved": f"{old}four\n"})
        edit = FileChange("README.md", ChangeKind.UPDATE, hunks(old, f"{old}four\n"), "moved")
        return [action(ActionKind.EDIT, Detail(changes=(edit,)), ItemStatus(status))]

    assert await judge(work) == accounted
