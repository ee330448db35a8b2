"""Private chats in the runtime, with stand-ins for the agents."""

import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

from roost.host.logs import logging_to
from roost.model.chats import Chat, Prompt
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask, DeleteChat, ForkChat, StopChat
from roost.model.operations.landing import Commit, PlanCommit
from roost.model.operations.parallel import WaitFor
from roost.model.operations.reading import (
    ExportChat,
    FindInChat,
    ListChats,
    ReadTurn,
    RecallPrompt,
    SearchChats,
)
from roost.model.operations.reviewing import ListComments, ReadChanges, SaveComment
from roost.model.operations.system import OpenInTerminal
from roost.model.operations.undoing import UndoChanges
from roost.model.operations.writing import Attach, EraseDraft, ReadDraft, SaveDraft, new_chat_draft
from roost.model.review import Comment
from roost.model.worktrees import NewWorktree
from roost.store import changes, database
from roost.store.snapshots import passing_folder
from tests.support.agents.scripted import ask_commands, hang, play, say, wait_for
from tests.support.running import said
from tests.support.traces import files_with

SECRET = "quetzalcoatl"


@pytest.fixture
def checkout(sandbox):
    sandbox.git("init", "-q")
    sandbox.git("commit", "-q", "--allow-empty", "-m", "Begin")


async def test_it_can_be_read_like_any_chat_but_is_in_no_file_or_search(checkout, scripted_claude, roost):
    sandbox, data = roost.sandbox, roost.sandbox.folders.data
    with logging_to(sandbox.folders.log):
        kept = await roost.ended(await roost.ask(play(say("pangolin"))))
        turn = await roost.ask(play(say(SECRET)), private=True, request_id=SECRET)
        chat = turn.chat
        assert said(await roost.ended(turn)) == SECRET
        assert (await roost.ask("again", private=True, request_id=SECRET)).id == turn.id
        await roost.run(SaveDraft(chat, Prompt(SECRET)))
        await roost.run(SaveComment(Comment("c", chat, "a.py", 1, 1, SECRET, SECRET)))
        fork = await roost.run(ForkChat(chat))
        assert fork.is_private and said(await roost.run(ReadTurn(f"{fork.id}-0"))) == SECRET
        assert (await roost.run(ReadDraft(chat))).text == SECRET
        assert [each.text for each in await roost.run(ListComments(chat))] == [SECRET]
        assert SECRET in (await roost.run(ExportChat(chat))).markdown
        assert await roost.run(FindInChat(chat, SECRET))
        assert SECRET in (await roost.run(RecallPrompt(str(sandbox.project), chat, 1))).text
        assert "pangolin" in (await roost.run(RecallPrompt(str(sandbox.project), None, 1))).text
        assert await roost.run(SearchChats("pangolin")) and not await roost.run(SearchChats(SECRET))
        assert "roost.db-wal" in files_with(data, "pangolin") and "roost.log" in files_with(
            data, kept.turn.id
        )
        assert not files_with(data, SECRET, chat, turn.id, fork.id)
        await roost.restart()
    assert [each.id for each in await roost.run(ListChats())] == [kept.turn.chat]
    assert not files_with(data, SECRET, chat, turn.id, fork.id)


def test_the_file_refuses_a_private_chat_that_is_written_to_it_directly(sandbox):
    db = database.connect(sandbox.folders.database)
    with pytest.raises(sqlite3.IntegrityError, match="never written to the disk"):
        changes.apply(db, [Chat("c", SECRET, "/", "/", 0, 0, is_private=True)])
    db.close()


async def test_it_takes_no_checkpoint_and_says_why_changes_and_undo_are_absent(
    checkout, scripted_claude, roost
):
    sandbox = roost.sandbox
    chat = (await roost.ended(await roost.ask("hello", private=True))).turn.chat
    assert "takes no checkpoints" in (await roost.run(ReadChanges(chat))).why_empty
    with pytest.raises(RoostError, match="takes no checkpoints"):
        await roost.run(UndoChanges(chat))
    with pytest.raises(RoostError, match="cannot go on in a terminal"):
        await roost.run(OpenInTerminal("claude", str(sandbox.project), chat))
    assert (
        not sandbox.git("for-each-ref", "refs/roost") and not (sandbox.folders.data / "checkpoints").exists()
    )
    await roost.ended(await roost.ask("hello"))
    assert sandbox.git("for-each-ref", "refs/roost")


async def test_its_edits_can_be_committed_but_not_under_its_title(checkout, scripted_claude, roost):
    chat = (await roost.ended(await roost.ask(SECRET, private=True))).turn.chat
    (roost.sandbox.project / "a.py").write_text("a = 1\n")
    roost.sandbox.git("config", "user.name", "User")
    roost.sandbox.git("config", "user.email", "user@example.invalid")
    plan = await roost.run(PlanCommit(chat))
    assert (plan.message, len(plan.files)) == ("", 1)
    await roost.run(Commit(chat, "Add a", ("a.py",)))
    assert roost.sandbox.git("log", "-1", "--format=%s").strip() == "Add a"
    assert not files_with(roost.sandbox.folders.data, SECRET, chat)


async def test_it_is_refused_a_worktree_a_folder_in_one_and_a_saved_chat(checkout, scripted_claude, roost):
    with pytest.raises(RoostError, match="has no worktree"):
        await roost.ask(SECRET, private=True, worktree=NewWorktree())
    saved = await roost.chat((await roost.ended(await roost.ask("hello", worktree=NewWorktree()))).turn.chat)
    with pytest.raises(RoostError, match="in the worktree of"):
        await roost.ask(SECRET, private=True, folder=saved.folder)
    with pytest.raises(RoostError, match="Only a new chat"):
        await roost.ask(SECRET, private=True, chat=saved.id)
    assert not files_with(roost.sandbox.folders.data, SECRET)


async def test_a_saved_chat_never_learns_its_title_or_its_reply(checkout, scripted_claude, roost):
    go = roost.sandbox.root / "go"
    private = await roost.ask(f"{SECRET}\n{play(wait_for(go), say(SECRET))}", private=True)
    behind = await roost.ask("next in this checkout")
    assert (await roost.chat(behind.chat)).wait.text == "A private chat is writing in this checkout."
    with pytest.raises(RoostError, match="Only a private chat can wait"):
        await roost.run(WaitFor(behind.chat, private.chat))
    with pytest.raises(RoostError, match="Only a private chat can wait"):
        await roost.ask("then", after=(private.chat,))
    heir = await roost.ask("then", after=(private.chat,), private=True)
    go.touch()
    await roost.ended(behind)
    await roost.ended(heir)
    assert SECRET in "".join(each.detail.output for each in (await roost.run(ExportChat(heir.chat))).details)
    assert not files_with(roost.sandbox.folders.data, SECRET, private.chat)


async def test_a_queued_private_task_does_not_come_back_after_a_restart(scripted_claude, roost):
    parent = await roost.ask(play(hang()))
    await roost.ask(SECRET, after=(parent.chat,), private=True)
    await roost.restart()
    assert [each.id for each in await roost.run(ListChats())] == [parent.chat]


async def test_its_requests_offer_no_rule_that_the_project_would_keep(scripted_claude, roost):
    for is_private in (True, False):
        turn = await roost.ask(play(ask_commands(1)), private=is_private)
        (decision,) = await roost.decisions()
        assert bool(decision.offers) is not is_private
        await roost.run(StopChat(turn.chat))


async def test_attachments_lie_outside_the_data_folder_and_go_with_the_chat(scripted_claude, roost):
    data, folder = roost.sandbox.folders.data, str(roost.sandbox.project)
    files = [await roost.run(Attach("note.txt", SECRET.encode(), private)) for private in (True, False)]
    turn = await roost.run(Ask(Prompt("read", tuple(files)), folder=folder, private=True))
    await roost.ended(turn)
    assert [Path(each.path).read_text() for each in turn.prompt.attachments] == [SECRET] * 2
    assert not files_with(data, SECRET) and passing_folder(data).stat().st_mode & 0o777 == 0o700
    await roost.run(DeleteChat(turn.chat))
    assert not files_with(passing_folder(data), SECRET)
    await roost.run(Attach("unsent.txt", SECRET.encode(), private=True))
    await roost.restart()
    assert not passing_folder(data).exists()


async def test_an_attachment_that_a_saved_chat_takes_is_saved_with_it(scripted_claude, roost):
    file = await roost.run(Attach("note.txt", b"pangolin", private=True))
    turn = await roost.run(Ask(Prompt("read", (file,)), folder=str(roost.sandbox.project)))
    await roost.ended(turn)
    await roost.restart()
    assert Path(turn.prompt.attachments[0].path).read_text() == "pangolin"


async def test_an_erased_draft_leaves_none_of_its_versions_and_spares_the_others(roost):
    data, key = roost.sandbox.folders.data, str(roost.sandbox.project)
    file = await roost.run(Attach(f"{SECRET}.txt", SECRET.encode()))
    for length in range(1, 900, 45):  # so that it grows over pages, among rows that push it about
        await roost.run(SaveDraft(key, prompt := Prompt(f"{SECRET} " * length, (file,))))
        await roost.run(SaveDraft(f"/other/{length}", Prompt("pangolin " * length)))
    assert files_with(data, SECRET)
    await roost.run(SaveDraft(private := new_chat_draft(key, is_private=True), prompt))
    await roost.run(EraseDraft(key))
    assert not files_with(data, SECRET)
    moved = await roost.run(ReadDraft(private))
    assert (
        replace(moved, attachments=(file,)) == prompt
        and Path(moved.attachments[0].path).read_text() == SECRET
    )
    assert (await roost.run(ReadDraft("/other/46"))).text == "pangolin " * 46


async def test_auto_passes_over_an_agent_that_would_save_it(scripted_acp, roost):
    refused = (await roost.ended(await roost.ask("hello", private=True))).turn
    assert "only if you pick it" in refused.problem.message and not refused.was_sent
    picked = await roost.ended(await roost.ask("hello", scripted_acp, private=True))
    assert picked.turn.status == "completed"
    assert any("cannot be asked to forget" in item.text for item in picked.items)
