import asyncio
import shlex
import time

import pytest

from roost.model import limits
from roost.model.errors import RoostError
from roost.model.operations.landing import Commit, OpenPullRequest, RefreshPullRequest
from roost.model.operations.parallel import FetchDefaultBranch, ProposeWorktree, ReadCommands, ReadRepository
from roost.model.operations.reviewing import ReadChanges, ReadDiff
from roost.model.operations.undoing import UndoChanges
from roost.model.operations.writing import CompleteFile
from roost.workspace.checkouts import files_of
from tests.support.forge import Forge
from tests.support.landing import done, hook
from tests.support.own_agent import notices
from tests.support.tasks import Job, commit, write

pytestmark = pytest.mark.usefixtures("scripted_claude")
LINE = 32  # bytes


def lines(size, first="first"):
    """All different, and with exactly this many bytes."""
    rest = (f"{number:0{LINE - 1}}\n" for number in range(1, size // LINE))
    return "".join([first.ljust(LINE - 1 + size % LINE), "\n", *rest])


def touch(folder, names):
    folder.mkdir(exist_ok=True)
    for name in names:
        (folder / str(name)).touch()


async def test_the_files_of_a_folder_outside_git(sandbox, roost):
    async def listed():
        return len(await files_of(str(sandbox.project), launcher))

    launcher, last = sandbox.launcher(), str(limits.WALKED_FILES - 1)
    touch(sandbox.project, range(limits.WALKED_FILES))
    assert await listed() == limits.WALKED_FILES
    assert await roost.run(CompleteFile(str(sandbox.project), last)) == [last]
    touch(sandbox.project, ["more"])
    assert await listed() == limits.WALKED_FILES


async def test_a_project_file(repository, roost):
    text = '\nrun = "make"\n'.rjust(limits.PROJECT_FILE_BYTES, "#")
    write(repository, {".roost.toml": text + "\n"})
    with pytest.raises(RoostError, match=r"\.roost\.toml is larger than 64 KiB"):
        await roost.run(ReadCommands(str(repository)))
    write(repository, {".roost.toml": text})
    assert [each.text for each in await roost.run(ReadCommands(str(repository)))] == ["make"]


@pytest.mark.parametrize(
    ("start", "end", "complaint"),
    [("", "run = 7\n", "line 8192: run must be"), ('run = """', "", "line 1: this is not valid TOML")],
)
async def test_a_mistake_in_the_longest_project_file_is_found_soon(repository, roost, start, end, complaint):
    settings = "".join(f"k{number:04}=1\n" for number in range(limits.PROJECT_FILE_BYTES // 8))
    write(repository, {".roost.toml": start + settings[len(start) : len(settings) - len(end)] + end})
    began = time.process_time()
    with pytest.raises(RoostError, match=complaint):
        await roost.run(ReadCommands(str(repository)))
    assert time.process_time() - began < 10


async def test_the_files_that_a_list_includes(sandbox, repository, roost):
    commit(sandbox, {".gitignore": "local/\n", ".worktreeinclude": "local/\n"})
    touch(repository / "local", range(limits.INCLUDED_FILES + 1))
    with pytest.raises(RoostError, match=f"lists more than {limits.INCLUDED_FILES:,} files"):
        await Job.add(roost, "Over")
    (repository / "local/0").unlink()
    folder = await (await Job.add(roost, "Under")).finish()
    assert len(list((folder / "local").iterdir())) == limits.INCLUDED_FILES


async def test_the_ignored_files_that_are_offered(sandbox, repository, roost):
    commit(sandbox, {".gitignore": "*.local\n*.env\n"})
    names = [f"{number:02}.local" for number in range(limits.OFFERED_FILES)]
    touch(repository, names)
    assert (await roost.run(ProposeWorktree(str(repository)))).offered == (*names,)
    touch(repository, ["z.env"])
    assert (await roost.run(ProposeWorktree(str(repository)))).offered == ("z.env", *names[:-1])


async def test_the_untracked_text_that_is_counted(repository, roost):
    async def added():
        (branch,) = (await roost.run(ReadRepository(str(repository), unfolded=True))).branches
        return branch.added

    write(repository, {"a": "x\n" * (limits.COUNTED_BYTES // 2 - 1), "b": "x\n"})
    assert await added() == limits.COUNTED_BYTES // 2
    write(repository, {"b": "x\n\n"})
    assert await added() == limits.COUNTED_BYTES // 2 - 1


async def test_a_file_in_a_checkpoint(repository, roost):
    size = limits.CHECKPOINT_FILE_BYTES
    write(repository, {"under": lines(size), "over": lines(size + 1)})
    job = await Job.add(roost, "Edit", worktree=None)
    await job.finish({"under": lines(size, "edited"), "over": lines(size + 1, "edited")})
    (notice,) = notices(await roost.ended(job.turn))
    assert notice.startswith("Undo does not cover over.") and "10 MiB" in notice
    await roost.run(UndoChanges(job.id, confirmed=("under",)))
    assert (repository / "under").read_text() == lines(size)
    assert (repository / "over").read_text() == lines(size + 1, "edited")


@pytest.mark.parametrize("is_new", [False, True])
async def test_the_lines_of_a_changed_file(sandbox, repository, roost, is_new):
    size = limits.DIFF_FILE_BYTES
    if not is_new:
        commit(sandbox, {"under": lines(size), "over": lines(size)})
    job = await done(roost, "Edit", {})
    commit(sandbox, {"under": lines(size, "edited"), "over": lines(size + 1, "edited")}, job.folder)
    over, under = (await roost.run(ReadChanges(job.id))).files
    assert (await roost.run(ReadDiff(job.id, over))).sizes == (0 if is_new else size, size + 1)
    hunks = (await roost.run(ReadDiff(job.id, under, is_whole=True))).hunks
    assert "\n+edited" in hunks and hunks.count("\n") == 1 + size // LINE + (not is_new)


async def test_a_locked_index(repository, roost):
    job = await Job.add(roost, "Edit", worktree=None)
    await job.finish({"new": "text\n"})
    (lock := repository / ".git/index.lock").touch()
    with pytest.raises(RoostError, match=r"Nothing was changed, because .*index\.lock exists"):
        await roost.run(Commit(job.id, "Add", ("new",)))
    asyncio.get_running_loop().call_later(limits.GIT_LOCK_SECONDS - 0.2, lock.unlink)
    assert await roost.run(Commit(job.id, "Add", ("new",))) and not lock.exists()


async def test_a_slow_fetch(sandbox, repository, roost, monkeypatch):
    def takes(seconds):
        """Roost asks the remote twice."""
        slow = sandbox.script("slow", f'sleep {seconds / 2}; exec git upload-pack "$@"')
        sandbox.git("config", "remote.origin.uploadpack", str(slow))

    sandbox.git("symbolic-ref", "HEAD", "refs/heads/main", folder=Forge(sandbox).remote)
    monkeypatch.setattr(limits, "FETCH_SECONDS", 3)
    takes(limits.FETCH_SECONDS + 0.5)
    with pytest.raises(RoostError, match="Fetching from origin took more than 3 seconds"):
        await roost.run(FetchDefaultBranch(str(repository)))
    takes(limits.FETCH_SECONDS - 1)
    assert await roost.run(FetchDefaultBranch(str(repository))) == "origin/main"


async def test_a_slow_push(sandbox, repository, roost, monkeypatch):
    forge, job = Forge(sandbox), await done(roost, "Edit", {"new": "text\n"})
    monkeypatch.setattr(limits, "PUSH_SECONDS", 3)
    hook(sandbox, "pre-push", f"sleep {limits.PUSH_SECONDS + 0.5}")
    with pytest.raises(RoostError, match="Pushing to origin took more than 3 seconds"):
        await roost.run(OpenPullRequest(job.id))
    assert not forge.requests
    hook(sandbox, "pre-push", f"sleep {limits.PUSH_SECONDS - 1}")
    assert sandbox.git("show", f"{(await roost.run(OpenPullRequest(job.id))).head}:new") == "text\n"


async def test_a_slow_gh(sandbox, repository, roost, monkeypatch):
    def takes(seconds):
        sandbox.script("gh", f'sleep {seconds}; exec {shlex.quote(str(prompt_gh))} "$@"')

    forge, job = Forge(sandbox), await done(roost, "Edit", {"new": "text\n"})
    opened, prompt_gh = await roost.run(OpenPullRequest(job.id)), forge.program.rename(sandbox.root / "gh")
    forge.change(state="CLOSED")
    monkeypatch.setattr(limits, "GH_SECONDS", 3)
    takes(limits.GH_SECONDS + 0.5)
    with pytest.raises(RoostError, match="gh did not answer within 3 seconds"):
        await roost.run(RefreshPullRequest(job.id))
    assert (await job.chat()).pull_request == opened
    takes(limits.GH_SECONDS - 1)
    await roost.run(RefreshPullRequest(job.id))
    assert (await job.chat()).pull_request.state == "closed"
