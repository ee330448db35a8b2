"""Checkpoints round real turns, and undoing them."""

import os
import shutil
import sqlite3
from pathlib import Path

import pytest

from roost.model import limits
from roost.model.changes import Hunk
from roost.model.chats import Approve, Turn
from roost.model.errors import RoostError
from roost.model.operations.chatting import AlwaysAllow, DeleteChat, ForkChat, RewindChat, StopChat
from roost.model.operations.reading import ReadTurn
from roost.model.operations.undoing import PlanUndo, Redo, UndoChanges
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import hang, play, say, wait_for
from tests.support.agents.steps import Call, Edit, Hold, Look, Run, Say, Write
from tests.support.checkpoints import files_in, put
from tests.support.running import said
from tests.support.tasks import Job, commit, write
from tests.support.waiting import until

LONG = "".join(f"\tline {number}.\n" for number in range(30))


@pytest.fixture(params=["codex", "claude", "opencode"])
def agent(request):
    return request.getfixturevalue(request.param)


async def begun(roost, *steps, **options):
    turn = await roost.ask(play(say("at work"), *steps), **options)
    await roost.hears(turn, "at work")
    return turn


async def turn_writing(roost, files, **options):
    """No action explains these changes."""
    gate = roost.sandbox.folder("gates") / os.urandom(4).hex()
    turn = await begun(roost, wait_for(gate), **options)
    put(Path((await roost.chat(turn.chat)).folder), files)
    gate.touch()
    return (await roost.ended(turn)).turn


async def undo_all(roost, chat, **which):
    plan = await roost.run(PlanUndo(chat, **which))
    return await roost.run(UndoChanges(chat, **which, confirmed=plan.possibly_yours))


def slow_checkpoints(sandbox):
    """They wait while the first file exists, and make the second when they do."""
    slow, held = sandbox.root / "slow", sandbox.root / "held"
    waiting = f"while [ -e '{slow}' ]; do touch '{held}'; sleep 0.02; done"
    sandbox.script("git", f'[ "$1" = write-tree ] && {waiting}\nexec {shutil.which("git")} "$@"')
    return slow, held


def refs(sandbox, chat=""):
    return sandbox.git("for-each-ref", "--format=%(objectname)", f"refs/roost/checkpoints/{chat}").split()


def notices(exchange):
    return [item.text for item in exchange.items if item.kind == "notice"]


async def test_an_agents_ordinary_edits_need_no_confirmation(sandbox, repository, agent, roost):
    commit(
        sandbox,
        {
            "long.txt": LONG,
            "dos.txt": "\ufeffa\r\nb\r\nno end",
            "old.txt": "old\n",
            "junk/a.tmp": "a",
            "s": "x y\n",
        },
    )
    before = files_in(repository)
    agent.model.script(
        *([Look(name)] for name in ("long.txt", "dos.txt", "README.md") if agent.id != "codex"),
        [Edit("long.txt", "\tline 3.", "\tthird")],
        [Edit("long.txt", "\tline 25.", "\tlate")],
        [Edit("dos.txt", "b", "c")],
        [Write("README.md", "one\nnew\n")],
        [Write("new/é.txt", "first\nsecond\n")],
        [Edit("new/é.txt", "second", "last")],
        [Run("echo made > shell.txt && mv old.txt moved.txt && rm junk/*.tmp && sed -i s/y/z/ s")],
        [Say("Done.")],
    )
    turn = (await roost.ended(await roost.ask("Go", agent, approve=Approve.ALL))).turn
    plan = await roost.run(PlanUndo(turn.chat))
    assert plan.restored == ("README.md", "dos.txt", "junk/a.tmp", "long.txt", "old.txt", "s")
    assert (plan.deleted, plan.possibly_yours) == (("moved.txt", "new/é.txt", "shell.txt"), ())
    assert turn.step.files == 8
    await roost.run(UndoChanges(turn.chat))
    assert files_in(repository) == before


async def test_what_the_user_types_in_mid_turn_is_possibly_theirs(sandbox, repository, agent, roost):
    commit(sandbox, dict.fromkeys(["early", "late", "untouched"], LONG))
    first, last, gate = Hold(), Hold(), sandbox.root / "gate"
    agent.model.script(
        [first, Say("Now."), *(Look(name) for name in ("early", "late", "untouched") if agent.id != "codex")]
        + ([Run("true")] if agent.id == "codex" else []),
        *([Edit(name, "\tline 3.", "\tthird")] for name in ("early", "late", "untouched")),
        [Run(f"echo made > named; until [ -e '{gate}' ]; do sleep 0.05; done")],
        [last, Say("Done.")],
    )
    turn = await roost.ask("Go", agent, approve=Approve.ALL)
    await until(lambda: first.reached)
    write(repository, {"early": f"{LONG}mine\n"})
    first.release()
    await until(lambda: files_in(repository).get("named"))
    write(repository, {"named": "made\nmine\n", "unnamed": "mine\n"})
    gate.touch()
    await until(lambda: last.reached)
    write(repository, {"late": (repository / "late").read_text() + "mine\n"})
    last.release()
    await roost.ended(turn)
    mine = (await roost.run(PlanUndo(turn.chat))).possibly_yours
    assert mine == ("early", "late", "named", "unnamed")
    with pytest.raises(RoostError, match="possibly yours"):
        await roost.run(UndoChanges(turn.chat, confirmed=mine[:3]))
    undo = await roost.run(UndoChanges(turn.chat, kept=mine))
    assert (repository / "untouched").read_text() == LONG and not undo.whole_turns
    assert all("mine" in (repository / name).read_text() for name in mine)


async def test_an_undo_is_told_to_the_agent_once_and_outlives_a_rewind(repository, scripted_codex, roost):
    before = files_in(repository)
    chat = (await turn_writing(roost, {"README.md": b"1\n"})).chat
    await turn_writing(roost, {"README.md": b"2\n", os.fsdecode(b"caf\xe9"): b"c"}, chat=chat)
    after = files_in(repository)
    undo = await undo_all(roost, chat, number=0, onwards=True)
    assert files_in(repository) == before and undo.title == "turns 1 to 2"
    with pytest.raises(RoostError, match="turn 2 are already undone"):
        await roost.run(UndoChanges(chat))
    await roost.run(RewindChat(chat, 0))
    assert set(refs(roost.sandbox, chat)) == {
        undo.step.before.tree,
        undo.step.after.tree,
        undo.step.after.notes,
    }
    roost.sandbox.git("gc", "-q", "--prune=now")
    await roost.restart()
    assert '- "README.md"' in said(await roost.ended(await roost.ask("Again", chat=chat)))
    assert said(await roost.ended(await roost.ask("More", chat=chat))) == "You said: More"
    assert (await roost.run(Redo(chat))).possibly_yours == ()
    assert files_in(repository) == after
    with pytest.raises(RoostError, match="no undo to take back"):
        await roost.run(Redo(chat))


async def test_a_file_or_a_hunk_is_undone_alone(sandbox, repository, scripted_codex, roost):
    commit(sandbox, {"long": LONG})
    turn = await turn_writing(roost, {"long": f"first\n{LONG}last\n".encode(), "a": b"a\n"})
    assert (turn.step.files, turn.step.added, turn.step.removed) == (2, 3, 0)
    hunk = await undo_all(roost, turn.chat, path="long", hunk=Hunk(1, 3, 1, 4))
    assert (await undo_all(roost, turn.chat, path="a")).title == "a in turn 1"
    assert (repository / "long").read_text() == f"{LONG}last\n" and not (repository / "a").exists()
    for path, words in (("a", "already undone"), ("../x", "no change for ../x")):
        with pytest.raises(RoostError, match=words):
            await roost.run(PlanUndo(turn.chat, path=path))
    await roost.run(Redo(turn.chat, hunk.id))
    assert (repository / "long").read_text() == f"first\n{LONG}last\n"


async def test_undo_waits_for_no_writer_but_refuses(repository, scripted_codex, roost):
    done = await turn_writing(roost, {"a": b"a"})
    await begun(roost, hang())
    with pytest.raises(RoostError, match="is writing in this checkout"):
        await undo_all(roost, done.chat)


async def test_a_stopped_turn_can_be_undone(repository, scripted_agent, roost):
    turn = await begun(roost, hang())
    write(repository, {"half": "done"})
    await roost.run(StopChat(turn.chat))
    ended = [each for each in roost.events if getattr(each, "id", "") == turn.id and not each.status.is_open]
    assert ended[0].step.files == 1
    await undo_all(roost, turn.chat)
    assert not (repository / "half").exists()


async def test_a_turn_that_a_crash_left_open_is_recorded_at_the_next_start(repository, scripted_codex, roost):
    turn = await begun(roost, hang())
    write(repository, {"half": "done"})
    with roost.database() as running:
        running.backup(as_it_was := sqlite3.connect(":memory:"))
    await roost.close()
    with roost.database() as stored:
        as_it_was.backup(stored)
    as_it_was.close()
    await roost.start()
    assert (await roost.run(PlanUndo(turn.chat))).possibly_yours == ("half",)


async def test_the_set_up_and_the_automatic_commit_are_not_undone(sandbox, repository, scripted_codex, roost):
    commit(sandbox, {".roost.toml": 'setup = "touch installed"'})
    await roost.restart()
    turn = await turn_writing(roost, {"a": b"a"}, worktree=NewWorktree(auto_commit=True))
    folder = Path((await roost.chat(turn.chat)).folder)
    head = sandbox.git("rev-parse", "HEAD", folder=folder)
    await undo_all(roost, turn.chat)
    assert (folder / "installed").exists() and sandbox.git("rev-parse", "HEAD", folder=folder) == head
    assert sandbox.git("status", "--porcelain", folder=folder) == " D a\n"


async def test_a_large_file_is_named_once(repository, scripted_codex, roost):
    (repository / "film").write_bytes(bytes(limits.CHECKPOINT_FILE_BYTES + 1))
    first = await roost.ended(await roost.ask("One"))
    await roost.restart()
    second = await roost.ended(await roost.ask("Two", chat=first.turn.chat))
    assert [sum("film" in text for text in notices(each)) for each in (first, second)] == [1, 0]
    assert second.turn.step.after.left_out == ("film",)


async def test_a_turn_goes_on_without_a_checkpoint(repository, scripted_codex, roost):
    (repository / ".git/index").write_text("rubbish" * 20)
    ended = await roost.ended(await roost.ask("Hello"))
    assert (ended.turn.status, said(ended)) == ("completed", "You said: Hello")
    assert notices(ended) == ["Roost could not take a checkpoint, so this turn cannot be undone."]
    with pytest.raises(RoostError, match="Turn 1 has no checkpoint"):
        await roost.run(UndoChanges(ended.turn.chat))


async def test_outside_git_and_read_only_there_is_nothing_to_undo(sandbox, scripted_codex, roost):
    ended = await roost.ended(await roost.ask("Hello"))
    assert not ended.turn.step and not notices(ended)
    with pytest.raises(RoostError, match="not in a Git repository"):
        await roost.run(UndoChanges(ended.turn.chat))
    sandbox.git("init", "-q")
    turn = (await roost.ended(await roost.ask("Hello", read_only=True))).turn
    with pytest.raises(RoostError, match="no turn could write"):
        await roost.run(UndoChanges(turn.chat))
    assert not refs(sandbox)


async def test_a_fork_keeps_its_own_checkpoints(sandbox, repository, scripted_codex, roost):
    chat = (await turn_writing(roost, {"a": b"a", "b": b"b"})).chat
    await undo_all(roost, chat, path="b")
    await undo_all(roost, chat)
    fork = await roost.run(ForkChat(chat))
    await roost.run(DeleteChat(chat))
    assert refs(sandbox) == refs(sandbox, fork.id)
    sandbox.git("gc", "-q", "--prune=now")
    (copy,) = fork.undos[1].whole_turns
    assert fork.undos[0].part.turns == (copy,)
    assert (await roost.run(ReadTurn(copy))).turn.chat == fork.id
    await roost.run(Redo(fork.id))
    assert (repository / "a").read_bytes() == b"a"
    await roost.run(DeleteChat(fork.id))
    assert not refs(sandbox) and not any((sandbox.folders.data / "checkpoints").iterdir())


@pytest.mark.parametrize("is_gone", [False, True])
async def test_checkpoints_go_with_a_chat_in_a_worktree(sandbox, repository, scripted_codex, roost, is_gone):
    job = await Job.add(roost, "Nothing")
    folder = await job.finish()
    assert refs(sandbox, job.id)
    if is_gone:
        shutil.rmtree(folder)
        with pytest.raises(RoostError, match="is not there"):
            await roost.run(UndoChanges(job.id))
    await roost.run(DeleteChat(job.id))
    assert not refs(sandbox) and not any((sandbox.folders.data / "checkpoints").iterdir())


@pytest.mark.parametrize("is_at_once", [False, True])
async def test_what_an_agent_does_by_itself_is_recorded(sandbox, repository, claude, roost, is_at_once):
    """At once, it goes on while the checkpoint that would end its turn is being taken."""
    done, (slow, held) = sandbox.root / "done", slow_checkpoints(sandbox)
    first, second = Hold(), Hold()
    command = f"until [ -e '{done}' ]; do sleep 0.05; done"
    claude.model.script(
        [Call("Bash", {"command": command, "run_in_background": True})],
        [first, Say("Started.")],
        [Say("Back."), Say("It ended."), second, Run("touch late")],
        [Say("Done.")],
    )
    await roost.run(AlwaysAllow((turn := await roost.ask("Go", approve=Approve.ALL)).chat))
    await until(lambda: first.reached)
    if is_at_once:
        slow.touch()
    first.release()
    await (until(held.exists) if is_at_once else roost.ended(turn))
    done.touch()

    def last():
        return [each for each in roost.events if isinstance(each, Turn)][-1]

    await until(lambda: second.reached and last().status.is_open and last().step)
    await roost.hears(last(), "It ended.")
    slow.unlink(missing_ok=True)
    second.release()
    step = (await roost.ended(last())).turn.step
    assert (last().number, step.accounted) == (0 if is_at_once else 1, ("late",))


@pytest.mark.slow
async def test_stop_does_not_wait_for_a_slow_checkpoint(sandbox, repository, scripted_codex, roost):
    slow, _ = slow_checkpoints(sandbox)
    turn = await begun(roost, hang())
    write(repository, {"half": "done"})
    slow.touch()
    await roost.run(StopChat(turn.chat))
    assert not (await roost.ended(turn)).turn.step.after
    slow.unlink()
    assert (await roost.run(PlanUndo(turn.chat))).possibly_yours == ("half",)
