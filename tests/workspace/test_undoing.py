"""Taking changes back, on real repositories."""

import os
import random
import re
from dataclasses import replace

import pytest

from roost.model import limits
from roost.model.changes import Hunk
from roost.model.errors import RoostError
from roost.workspace.checkpoints.restoring import restore
from tests.support.checkpoints import ODD_NAMES, Work, files_in, put
from tests.support.tasks import commit

LINES = b"".join(b"line %d\r\n" % number for number in range(1, 31))


@pytest.fixture
def work(repository, plain):
    return Work(plain.sandbox, plain.launcher)


def edited(text, *numbers, word=b"edit"):
    for number in numbers:
        text = text.replace(b"line %d\r" % number, b"%s %d\r" % (word, number))
    return text


async def test_every_kind_of_change_is_undone_and_redone_exactly(sandbox, repository, work):
    commit(sandbox, {".gitattributes": "* text=auto eol=lf\n"})
    put(repository, {"dos": LINES, "file": b"f", "folder/deep/a": b"a", "run": ("x", b"r"), "plain": b"p"})
    put(
        repository,
        {"link": ("->", "file"), "binary": b"\0\1", "gone/a": b"", **dict.fromkeys(ODD_NAMES, b"o")},
    )
    before = files_in(repository)
    step = await work.turn(
        {"dos": b"unix\n", "file/now": b"n", "folder": b"f", "run": b"r", "plain": ("x", b"p"), "gone": None}
        | {"link": b"no link", "binary": ("->", "dos"), "new/deep/a": b"a", "README.md": None}
        | dict.fromkeys(ODD_NAMES)
        | {f"{name}2": b"2" for name in ODD_NAMES}
    )
    after = files_in(repository)
    await work.undo(step)
    assert files_in(repository) == before and not (repository / "new").exists()
    assert (await work.take()).tree == work.last.after.tree == step.before.tree
    await work.undo(work.last)
    assert files_in(repository) == after


async def test_a_later_edit_is_kept_where_it_merges(repository, work):
    put(repository, {"a": LINES})
    step = await work.turn({"a": edited(LINES, 2)})
    put(repository, {"a": edited(edited(LINES, 2), 20, word=b"mine")})
    (repository / "a").chmod(0o700)
    await work.undo(step)
    assert (repository / "a").read_bytes() == edited(LINES, 20, word=b"mine")
    assert (repository / "a").stat().st_mode & 0o777 == 0o700
    assert not (await work.plan(step)).changes


@pytest.mark.parametrize(
    ("was", "became", "mine"),
    [
        (b"a\n", b"b\n", b"c\n"),
        (None, b"new\n", b"new\nmine\n"),
        (b"old\n", None, b"mine\n"),
        (b"a\n", b"b\n", None),
        (b"\0" + LINES, b"\0" + edited(LINES, 2), b"\0" + edited(LINES, 2, 20)),
        (("->", "a"), ("->", "b"), ("->", "c")),
    ],
    ids=["edited", "created", "deleted", "deleted since", "binary", "link"],
)
async def test_a_later_edit_that_does_not_merge_refuses_the_whole(repository, work, was, became, mine):
    put(repository, {"z.txt": was})
    step = await work.turn({"z.txt": became, "a.txt": b"made"})
    put(repository, {"z.txt": mine})
    await work.refuses("later changes to z.txt", step)
    assert (await work.undo(step, kept=["z.txt"])).deleted == ("a.txt",)


async def test_several_turns_are_undone_round_the_edits_between_them(repository, work):
    put(repository, {"a": LINES})
    first = await work.turn({"a": edited(LINES, 2), "new": b"1\n"})
    put(repository, {"a": edited(LINES, 2, 15), "mine": b"m"})
    second = await work.turn({"a": edited(LINES, 2, 15, 28), "new": b"2\n"})
    plan = await work.undo(replace(first, accounted=("a", "new")), replace(second, accounted=("new",)))
    assert (plan.restored, plan.deleted, plan.possibly_yours) == (("a",), ("new",), ("a",))
    assert (repository / "a").read_bytes() == edited(LINES, 15) and (repository / "mine").exists()


@pytest.mark.parametrize("end", ["old", "new"])
async def test_a_file_is_undone_with_both_ends_of_its_rename(repository, work, end):
    put(repository, {"old": LINES})
    step = await work.turn({"old": None, "new": edited(LINES, 2), "other": b"o"})
    plan = await work.undo(step, path=end)
    assert (plan.restored, plan.deleted) == (("old",), ("new",)) and (repository / "other").exists()


@pytest.mark.parametrize("context", [0, 3])
@pytest.mark.parametrize("name", ["a", "renamed"])
async def test_each_hunk_is_undone_by_itself(sandbox, repository, work, context, name):
    put(repository, {"a": LINES})
    became = b"first\r\n" + edited(LINES, 20).replace(b"line 10\r\n", b"") + b"no end"
    step = await work.turn({"a": None, name: became})
    diff = sandbox.git("diff", "-M", f"-U{context}", step.before.tree, step.after.tree)
    headers = re.findall(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))?", diff, re.MULTILINE)
    hunks = [Hunk(*(int(number or 1) for number in header)) for header in headers]
    await work.undo(step, path=name, hunk=hunks[2])
    assert (repository / name).read_bytes() == became.replace(b"edit", b"line")
    for hunk in (hunks[0], hunks[3], hunks[1]):
        await work.undo(step, path=name, hunk=hunk)
    assert (repository / name).read_bytes() == LINES


@pytest.mark.parametrize(
    "hunk", [Hunk(40, 1, 40, 1), Hunk(2, 1, 9, 1), Hunk(20, 1, 20, 1), Hunk(2, -1, 2, 1)]
)
async def test_lines_that_are_no_hunk_are_refused(repository, work, hunk):
    put(repository, {"a": LINES})
    await work.refuses("not a hunk", await work.turn({"a": edited(LINES, 2)}), path="a", hunk=hunk)


async def test_a_turn_that_rewrites_the_ignore_rules_costs_nothing(repository, work):
    put(repository, {".env": b"KEY", "notes": b"mine"})
    before = files_in(repository)
    plan = await work.undo(await work.turn({".gitignore": b"notes\n"}))
    assert (plan.restored, plan.deleted, plan.beyond_reach) == ((".gitignore",), (), (".env", "notes"))
    assert files_in(repository) == before


async def test_what_was_not_recorded_is_never_deleted(sandbox, repository, work):
    put(repository, {"big": b"", "nested/a": b"a", ".env": b"KEY", "logs.log/a": b"a"})
    os.truncate(repository / "big", limits.CHECKPOINT_FILE_BYTES + 1)
    sandbox.git("init", "-q", "nested")

    def change():
        put(repository, {"big": b"small now", "nested/.git": None, "made": b"m"})
        (repository / ".env").rename(repository / "settings")
        (repository / "logs.log").rename(repository / "logs")

    plan = await work.undo(await work.turn(change))
    assert plan.deleted == ("made",)
    assert set(plan.beyond_reach) == {"big", "nested", "nested/a", "settings", "logs/a"}


async def test_what_is_not_recorded_now_is_never_touched(sandbox, repository, work):
    step = await work.turn({"hidden": b"h", "big": b"b", "nested/a": b"a", "made": b"m"})
    put(repository, {".git/info/exclude": b"hidden\n"})
    os.truncate(repository / "big", limits.CHECKPOINT_FILE_BYTES + 1)
    sandbox.git("init", "-q", "nested")
    plan = await work.undo(step)
    assert (plan.deleted, plan.beyond_reach) == (("made",), ("big", "hidden", "nested/a"))


async def test_nothing_is_written_through_a_link(sandbox, repository, work):
    elsewhere = sandbox.folder("elsewhere")
    put(repository, {"folder/a": b"a"})
    step = await work.turn({"folder": None})
    reversal = await work.plan(step)
    put(repository, {"folder": ("->", str(elsewhere))})
    await work.refuses("overwrite folder", step)
    with pytest.raises(RoostError, match="folder/a cannot be written"):
        await restore(work.git, reversal)
    assert not any(elsewhere.iterdir())


async def test_a_folder_goes_only_if_the_turn_made_it_and_it_is_empty(repository, work):
    put(repository, {"file": b"f"})
    (repository / "was/empty").mkdir(parents=True)
    step = await work.turn({"was/empty/a": b"a", "new/a": b"a", "used/a": b"a", "file/a": b"a"})
    put(repository, {"used/mine.log": b"m", "file/mine.log": b"m"})
    await work.refuses("overwrite file/mine.log", step)
    put(repository, {"file/mine.log": None})
    await work.undo(step)
    assert [(repository / name).exists() for name in ("was/empty", "new", "used")] == [True, False, True]


async def test_an_edit_at_the_last_moment_stops_the_undo_and_loses_nothing(repository, work):
    reversal = await work.plan(await work.turn({"made": b"m", ".gitignore": b"x\n", "README.md": b"agent\n"}))
    put(repository, {"README.md": b"mine\n"})
    files = files_in(repository)
    with pytest.raises(RoostError, match=r"Nothing was undone, because README\.md has just changed"):
        await restore(work.git, reversal)
    assert files_in(repository) == files


@pytest.mark.parametrize("seed", range(8))
async def test_no_sequence_of_edits_and_undos_loses_what_the_user_wrote(repository, work, seed):
    chance, steps, written = random.Random(seed), [], set()
    names = ["a", "b", "d", "d/a", "d/e/f", "x.log", ".env", *ODD_NAMES[:3]]
    put(repository, dict.fromkeys(["a", "b"], LINES))

    def lines(value):
        content = value[1] if isinstance(value, tuple) else value
        return content.splitlines(keepends=True) if isinstance(content, bytes) else []

    def present():
        return {line for value in files_in(repository).values() for line in lines(value)}

    def insert(name, line):
        text = lines(files_in(repository).get(name))
        text.insert(chance.randint(0, len(text)), line)
        put(repository, {name: b"".join(text)})

    def agent():
        for _ in range(chance.randint(1, 3)):
            name = chance.choice(names)
            if chance.random() < 0.5:
                insert(name, b"agent %d\n" % chance.getrandbits(32))
            elif chance.random() < 0.3:
                put(repository, {".gitignore": chance.choice([b"", b"d\n", b"a\n.env\n", b"*.log\n"])})
            else:
                put(repository, {name: chance.choice([None, ("->", "d"), ("x", b"run\n"), b"\0\n"])})

    for number in range(30):
        move = chance.random()
        if move < 0.3:
            insert(chance.choice(names), line := b"user %d\n" % number)
            written.add(line)
        elif move < 0.6 or not steps:
            steps.append(await work.turn(agent))
        else:
            chosen = steps[chance.randrange(max(len(steps) - 3, 0), len(steps)) :][: chance.randint(1, 3)]
            files, mine = files_in(repository), written & present()
            try:
                await work.undo(*chosen, path=chance.choice([None, None, chance.choice(names)]))
            except RoostError:
                assert files_in(repository) == files
                continue
            assert mine <= present()
            if chance.random() < 0.3 and files_in(repository).get(".gitignore") == files[".gitignore"]:
                await work.undo(work.last)
                assert files_in(repository) == files
