import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from roost.model.chats import Approve
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.operations.chatting import AnswerDecision, Ask, DeleteChat, ForkChat, StopChat
from roost.model.operations.parallel import (
    CheckWorktree,
    FindRival,
    PlanDelete,
    ProposeWorktree,
    RecreateWorktree,
    RetryTask,
)
from roost.model.operations.reading import ExportChat, ListChats, ListUnsent, ReadDetail
from roost.model.operations.system import ForgetProject, TrustProject
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import hang, play
from tests.support.agents.steps import Run, Say
from tests.support.running import said
from tests.support.tasks import Job, commit, write
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("repository")


async def finished(roost, text="Add search", **options):
    exchange = await roost.ended(await roost.ask(text, **{"worktree": NewWorktree(), **options}))
    return exchange, await roost.chat(exchange.turn.chat)


async def with_setup(roost, command):
    write(roost.sandbox.project, {".roost.toml": f"setup = '''{command}'''"})
    await roost.run(TrustProject(str(roost.sandbox.project)))


async def test_the_first_chat_makes_no_branch_and_is_the_next_ones_rival(sandbox, scripted_claude, roost):
    folder = str(sandbox.project)
    assert await roost.run(FindRival(folder)) is None
    first = await roost.ask(play(hang()))
    assert (await roost.run(FindRival(folder))).id == first.chat
    await roost.run(StopChat(first.chat))
    assert await roost.run(FindRival(folder)) is None
    write(sandbox.project, {"left.txt": "by the first"})
    assert (await roost.run(FindRival(folder))).id == first.chat
    proposal = await roost.run(ProposeWorktree(folder, "Fix the VAT rounding"))
    assert (proposal.branch, proposal.head, proposal.has_uncommitted) == ("fix/vat-rounding", "main", True)
    assert sandbox.git("branch", "--format=%(refname:short)") == "main\n"


async def test_a_worktree_starts_from_committed_head_and_runs_first_time(sandbox, scripted_claude, roost):
    commit(sandbox, {".worktreeinclude": ".env\n"})
    write(sandbox.project, {".env": "KEY=1", "debug.log": "", "README.md": "uncommitted"})
    await with_setup(roost, 'echo "port $ROOST_PORT, $(cat .env)"')
    (exchange, chat), (_, other) = await finished(roost), await finished(roost)
    worktree, folder = chat.worktree, Path(chat.folder)
    assert folder.is_relative_to(sandbox.folders.data) and worktree.target == "main"
    assert (chat.branch, other.branch) == ("feature/search", "feature/search-2")
    assert abs(worktree.port - other.worktree.port) >= 10
    assert (folder / "README.md").read_text() == "one\ntwo\nthree\n" and not (folder / "debug.log").exists()
    assert sandbox.git("status", "--porcelain", folder=folder) == ""
    setup = next(item for item in exchange.items if item.text.startswith("Set up"))
    assert (await roost.run(ReadDetail(setup.turn, setup.index))).output == f"port {worktree.port}, KEY=1\n"
    again = await roost.ended(await roost.ask("more", chat=chat.id))
    assert [item.kind for item in again.items] == ["prompt", "message"]


async def test_an_agents_commands_get_the_worktrees_port(real_agent, roost):
    real_agent.model.script([Run("echo $ROOST_PORT > port")], [Say("Done.")])
    _, chat = await finished(roost, approve=Approve.ALL)
    assert Path(chat.folder, "port").read_text() == f"{chat.worktree.port}\n"


async def test_a_chat_in_a_monorepos_subfolder_starts_there(sandbox, scripted_claude, roost):
    commit(sandbox, {"apps/wéb app/.roost.toml": 'setup = "touch ready"'})
    inner = str(sandbox.project / "apps/wéb app")
    await roost.run(ForgetProject(str(sandbox.project)))
    await roost.run(TrustProject(inner))
    exchange, chat = await finished(roost, folder=inner)
    assert (exchange.turn.status, chat.folder) == ("completed", f"{chat.worktree.path}/apps/wéb app")
    assert Path(chat.folder, "ready").exists()


async def test_a_detached_head_has_no_branch_to_land_on_and_another_base_has(sandbox, scripted_claude, roost):
    sandbox.git("switch", "-qc", "release")
    commit(sandbox, {"release.txt": ""})
    sandbox.git("switch", "-q", "--detach", "main")
    _, detached = await finished(roost)
    _, based = await finished(roost, worktree=NewWorktree(base="release"))
    assert (detached.worktree.target, based.worktree.target) == (None, "release")
    assert [Path(chat.folder, "release.txt").exists() for chat in (detached, based)] == [False, True]


@pytest.mark.parametrize(
    ("wish", "cause"),
    [(NewWorktree("main"), "main"), (NewWorktree("a..b"), "a..b"), (NewWorktree(base="nowhere"), "nowhere")],
)
async def test_a_bad_wish_is_refused_before_anything_is_made(scripted_claude, roost, wish, cause):
    with pytest.raises(RoostError, match=cause):
        await roost.ask("Add search", worktree=wish)
    assert await roost.run(ListChats()) == []


async def test_chat_works_where_no_worktree_can_be_made(sandbox, scripted_claude, roost):
    folder = await roost.another_project()
    for cause in ("not a Git repository", "no commits"):
        with pytest.raises(RoostError, match=cause):
            await roost.ask("Add search", folder=folder, worktree=NewWorktree())
        assert said(await roost.ended(await roost.ask("hi", folder=folder))) == "You said: hi"
        assert await roost.run(FindRival(folder)) is None
        sandbox.git("init", "-q", folder=folder)
    write(sandbox.project, {".roost.toml": 'run = "make"\nsetup = oops\n'})
    with pytest.raises(RoostError, match="line 2"):
        await roost.ask("Add search", worktree=NewWorktree())
    assert said(await roost.ended(await roost.ask("hi"))) == "You said: hi"


async def test_a_failing_setup_fails_the_turn_until_it_is_mended_or_skipped(sandbox, scripted_claude, roost):
    await with_setup(roost, "echo no network; test -e mended")
    (first, chat), (second, skipping) = await finished(roost), await finished(roost)
    assert (first.turn.status, chat.worktree.state, said(first)) == ("failed", "setup-failed", "")
    assert "status 1" in first.turn.problem.message and "no network" in first.turn.problem.diagnostic
    Path(chat.folder, "mended").touch()
    await roost.run(RetryTask(chat.id))
    await Job(roost, first.turn, None).reaches(lambda chat: chat.status == "completed")
    skipped = await roost.ended(await roost.run(replace(Ask.again(second.turn), skip_setup=True)))
    assert said(skipped) == "You said: Add search"
    assert (await roost.chat(skipping.id)).worktree.state == "ready"


@pytest.mark.parametrize("allow", [True, False])
async def test_a_changed_setup_command_asks_whatever_the_flags(sandbox, scripted_claude, roost, allow):
    await with_setup(roost, "true")
    write(sandbox.project, {".roost.toml": 'setup = "touch ran"'})
    turn = await roost.ask("Add search", worktree=NewWorktree(), approve=Approve.ALL)
    (decision,) = await roost.decisions()
    ran = Path((await roost.chat(turn.chat)).folder, "ran")
    assert decision.request.subject == "touch ran" and not ran.exists()
    await roost.run(AnswerDecision(decision.id, Answer(allow)))
    assert (await roost.ended(turn)).turn.status == "completed" and ran.exists() == allow
    assert (await roost.run(ProposeWorktree(str(sandbox.project)))).is_setup_approved == allow


async def test_stop_ends_a_setup_and_retry_sends_the_prompt_once(sandbox, scripted_claude, roost):
    await with_setup(roost, "test -e began || { touch began; sleep 600; }")
    job = await Job.add(roost, "Slow")
    await until(Path((await job.chat()).folder, "began").exists)
    await roost.run(StopChat(job.id))
    await roost.run(RetryTask(job.id))
    await job.finish()
    assert await roost.run(ListUnsent(job.id)) == []


async def test_a_worktree_that_was_removed_can_be_recreated(sandbox, scripted_claude, roost):
    _, chat = await finished(roost)
    commit(sandbox, {"work.txt": "kept"}, chat.folder)
    shutil.rmtree(chat.folder)
    await roost.run(CheckWorktree(chat.id))
    assert (await roost.chat(chat.id)).worktree.state == "missing"
    with pytest.raises(RoostError, match="roost recreate"):
        await roost.ask("more", chat=chat.id)
    assert "You said: Add search" in (await roost.run(ExportChat(chat.id))).markdown
    await roost.run(RecreateWorktree(chat.id))
    assert said(await roost.ended(await roost.ask("more", chat=chat.id))) == "You said: more"
    assert Path(chat.folder, "work.txt").read_text() == "kept"


async def test_delete_takes_only_a_clean_worktree_and_leaves_its_branch(sandbox, scripted_claude, roost):
    _, chat = await finished(roost)
    write(chat.folder, {"work.txt": "precious", ".env": "KEY=2"})
    with pytest.raises(RoostError, match=r"work\.txt"):
        await roost.run(DeleteChat(chat.id, (".env",)))
    commit(sandbox, {"work.txt": "precious"}, chat.folder)
    with pytest.raises(RoostError, match=r"\.env"):
        await roost.run(DeleteChat(chat.id))
    removal = await roost.run(PlanDelete(chat.id))
    await roost.run(DeleteChat(chat.id, removal.ignored))
    assert not Path(chat.folder).exists() and await roost.run(ListChats()) == []
    assert sandbox.git("show", f"{chat.branch}:work.txt") == "precious"


async def test_a_shared_worktree_goes_with_its_last_chat(scripted_claude, roost):
    _, chat = await finished(roost)
    fork = await roost.run(ForkChat(chat.id))
    _, guest = await finished(roost, folder=chat.folder, worktree=None)
    for each in (chat, fork, guest):
        assert Path(chat.folder).exists()
        await roost.run(DeleteChat(each.id))
    assert not Path(chat.folder).exists()


async def test_delete_never_removes_the_users_own_worktree(sandbox, scripted_claude, roost):
    sandbox.git("worktree", "add", "-q", own := sandbox.root / "own")
    await roost.run(TrustProject(str(own)))
    _, chat = await finished(roost, folder=str(own), worktree=None)
    await roost.run(DeleteChat(chat.id))
    assert (own / "README.md").exists()
