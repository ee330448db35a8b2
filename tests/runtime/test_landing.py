"""What a landing puts on its target."""

import os

import pytest

from roost.model.errors import RoostError
from roost.model.operations.landing import Land, MendLanding, ReadLandingLog, UpdateFromTarget
from roost.model.operations.reading import ReadTurn
from roost.model.operations.undoing import UndoChanges
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import play, wait_for
from tests.support.landing import approve, done, everything, hook, land, subjects
from tests.support.tasks import Job, commit, write

pytestmark = pytest.mark.usefixtures("repository", "scripted_claude")


def outstanding(sandbox, job):
    return sandbox.git("diff", "--stat", "main...HEAD", folder=job.folder) + sandbox.git(
        "status", "--short", folder=job.folder
    )


def commit_as(sandbox, job, name, files, message):
    write(job.folder, files)
    sandbox.git("add", "--all", folder=job.folder)
    author = (f"--author={name} <{name}@example.invalid>", "--date=2001-02-03T04:05:06+0700")
    sandbox.git("commit", "-q", "--cleanup=verbatim", *author, "-m", message, folder=job.folder)


async def test_work_that_is_straight_ahead_lands_as_it_is(sandbox, roost):
    job = await done(roost, "Add search", {"search.py": "found"})
    landing = await land(job)
    assert (landing.stage, landing.commit) == ("landed", sandbox.git("rev-parse", "main").strip())
    assert landing.commit == sandbox.git("rev-parse", "HEAD", folder=job.folder).strip()
    assert (sandbox.project / "search.py").read_text() == "found" and subjects(sandbox)[0] == "Add search"
    assert "no `check` command" in await roost.run(ReadLandingLog(job.id))
    with pytest.raises(RoostError, match="nothing to land"):
        await roost.run(Land(job.id))
    assert (await job.chat()).is_landed


async def test_a_replay_keeps_authors_and_messages_and_moves_no_other_branch(sandbox, roost):
    job = await done(roost, "Work", {})
    commit_as(sandbox, job, "Zoë", {"a": "1"}, "First\n\n# not a comment")
    sandbox.git("branch", "stacked", folder=job.folder)
    commit_as(sandbox, job, "Bo", {"a": "2"}, "fixup! First")
    commit(sandbox, {"b": ""})
    for key in ("rebase.updateRefs", "rebase.autoSquash", "rerere.enabled", "merge.autoStash"):
        sandbox.git("config", key, "true")
    sandbox.git("config", "branch.main.mergeOptions", "--no-ff --squash")
    await approve(roost, check="test -e a -a -e b")
    own, others = (
        sandbox.git("rev-parse", "HEAD", folder=job.folder).strip(),
        sandbox.git("rev-parse", "stacked"),
    )
    assert (await land(job)).stage == "landed"
    assert sandbox.git("log", "-2", "--format=%an %aI %cn|%B").split("\n\n", 1) == [
        "Bo 2001-02-03T04:05:06+07:00 Test|fixup! First",
        "Zoë 2001-02-03T04:05:06+07:00 Test|First\n\n# not a comment\n\n",
    ]
    assert sandbox.git("rev-parse", "stacked") == others and len(sandbox.git("branch").splitlines()) == 3
    assert own in sandbox.git("rev-list", "HEAD", folder=job.folder) and not outstanding(sandbox, job)


@pytest.mark.parametrize("squash", [False, True])
@pytest.mark.parametrize("is_levelled", [True, False])
async def test_work_goes_on_after_a_landing_and_lands_again(sandbox, roost, squash, is_levelled):
    job = await done(roost, "Work", {})
    if not is_levelled:
        await approve(roost, check=f'touch "{job.folder}/late"')
    for number in range(3):
        (job.folder / "late").unlink(missing_ok=True)
        commit_as(sandbox, job, "Ann", {"README.md": f"draft {number}\ntwo\nthree\n"}, f"Draft {number}")
        commit_as(sandbox, job, "Bo", {"README.md": f"final {number}\ntwo\nthree\n"}, f"Final {number}")
        commit(sandbox, {"other": str(number)})
        assert (await land(job, squash=squash, message=f"Round {number}")).stage == "landed"
        assert (sandbox.project / "README.md").read_text().startswith(f"final {number}")
        assert bool(outstanding(sandbox, job)) != is_levelled
    each = ["Round {}", "Change other"] if squash else ["Final {}", "Draft {}", "Change other"]
    assert subjects(sandbox)[:-1] == [name.format(number) for number in (2, 1, 0) for name in each]
    if squash:
        assert sandbox.git("log", "-1", "--format=%an|%B").strip() == (
            "Ann|Round 2\n\nDraft 2\n\nFinal 2\n\nCo-authored-by: Bo <Bo@example.invalid>"
        )


async def test_a_landing_that_the_user_took_back_can_be_made_again(sandbox, roost):
    job = await done(roost, "Work", {"a": "1"})
    commit(sandbox, {"b": ""})
    await land(job)
    sandbox.git("reset", "-q", "--hard", "HEAD~")
    assert (await land(job)).stage == "landed"
    assert subjects(sandbox)[:-1] == ["Work", "Change b"]


@pytest.mark.parametrize("squash", [False, True])
@pytest.mark.slow
async def test_a_dependant_brings_only_its_own_commits(sandbox, roost, squash):
    parent = await done(roost, "Parent", {"a": "parent\n"})
    child = await done(roost, "Child", {"a": "child\n"}, after=(parent.id,))
    commit(sandbox, {"b": ""})
    await land(parent, squash=True)
    commit(sandbox, {"c": ""})
    if squash:
        assert await roost.run(UpdateFromTarget(child.id)) == ()
    assert (await land(child, squash=squash)).stage == "landed"
    assert subjects(sandbox)[:-1] == ["Child", "Change c", "Parent", "Change b"]
    assert (sandbox.project / "a").read_text() == "child\n"


async def test_a_conflict_changes_nothing_and_an_agent_that_only_edits_mends_it(sandbox, roost):
    job = await done(roost, "Work", {})
    commit_as(sandbox, job, "Ann", {"README.md": "ours\n", "a": ""}, "First")
    commit_as(sandbox, job, "Ann", {"README.md": "ours again\n"}, "Second")
    commit_as(sandbox, job, "Bo", {"b": ""}, "Third")
    commit(sandbox, {"README.md": "theirs\n"})
    before = everything(sandbox)
    landing = await land(job)
    assert (landing.stage, landing.conflicts) == ("conflict", ("README.md",))
    assert everything(sandbox) == before

    turn = await roost.run(MendLanding(job.id))
    assert "- README.md" in (await roost.ended(turn)).turn.prompt.text
    await job.reaches(lambda chat: chat.status == "completed")
    assert "<<<<<<< HEAD" in (job.folder / "README.md").read_text()
    with pytest.raises(RoostError, match=r"unresolved conflicts in README\.md"):
        await roost.run(Land(job.id))
    write(job.folder, {"README.md": "both\n", "c": ""})
    assert (await land(job, message="Mended")).stage == "landed"
    assert sandbox.git("log", "-3", "--format=%an %B").split() == (
        ["Test", "Mended", "Bo", "Third", "Ann", "First", "Second"]
    )
    assert "<<<" not in sandbox.git("log", "-p", "main") and not sandbox.git("rev-list", "--merges", "main")
    assert (sandbox.project / "README.md").read_text() == "both\n" and not outstanding(sandbox, job)


@pytest.mark.slow
async def test_a_failed_check_changes_nothing_and_goes_to_the_agent(sandbox, roost):
    await approve(roost, check="test ! -e theirs || test -e fix || { echo 3 tests failed; exit 4; }")
    job = await done(roost, "Work", {"ours": ""})
    with pytest.raises(RoostError, match="no conflict or failed check"):
        await roost.run(MendLanding(job.id))
    commit(sandbox, {"theirs": ""})
    before = everything(sandbox)
    landing = await land(job)
    assert landing.stage == "check-failed" and "status 4" in landing.problem.message
    assert everything(sandbox) == before and "\n3 tests failed" in await roost.run(ReadLandingLog(job.id))
    await roost.restart()
    turn = await roost.run(MendLanding(job.id))
    assert "    3 tests failed" in (await roost.run(ReadTurn(turn.id))).turn.prompt.text
    await job.reaches(lambda chat: chat.status == "completed")
    assert (job.folder / "theirs").exists()
    write(job.folder, {"fix": ""})
    assert (await land(job)).stage == "landed"


async def test_a_landing_is_dropped_once_a_turn_changes_files(sandbox, roost):
    job = await done(roost, "Work", {"a": ""})
    await land(job)
    await roost.ended(await roost.ask("Thanks", chat=job.id))
    assert (await job.reaches(lambda chat: chat.status == "completed")).is_landed
    gate = sandbox.root / "again"
    again = Job(roost, await roost.ask(play(["say", "at work"], wait_for(gate)), chat=job.id), gate)
    await roost.hears(again.turn, "at work")
    await again.finish({"a": "more"})
    await job.reaches(lambda chat: chat.landing is None)


async def test_a_landing_is_dropped_by_an_undo(roost):
    job = await done(roost, "Work", {"a": ""})
    await land(job)
    await roost.run(UndoChanges(job.id, confirmed=("a",)))
    await job.reaches(lambda chat: chat.landing is None)


async def test_line_ends_modes_links_and_odd_names_arrive(sandbox, roost):
    commit(sandbox, {".gitattributes": "*.bat text eol=crlf\n", "old é": "", "tool": ""})
    odd = ["-rf", ":(top)x", "a b/ü*", "new\nline", 'q"uote', os.fsdecode(b"latin\xe9")]
    job = await done(roost, "Work", {})
    write(job.folder, {"raw.txt": "a\r\nb\r\n", "run.bat": "a\r\n", **dict.fromkeys(odd, "odd")})
    (job.folder / "tool").chmod(0o755)
    (job.folder / "link").symlink_to("nowhere")
    (job.folder / "old é").unlink()
    write(job.folder, {"old é/inner": ""})
    commit(sandbox, {"b": ""})
    await approve(roost, check="test -x tool -a -L link")
    assert (await land(job)).stage == "landed"
    top = sandbox.project
    assert ((top / "raw.txt").read_bytes(), (top / "run.bat").read_bytes()) == (b"a\r\nb\r\n", b"a\r\n")
    assert os.access(top / "tool", os.X_OK) and (top / "link").is_symlink() and (top / "old é/inner").exists()
    assert all((top / name).read_text() == "odd" for name in odd) and not sandbox.git("status", "--short")


async def test_a_sparse_checkout_loses_no_file_and_stays_sparse(sandbox, roost):
    commit(sandbox, {"in/a": "", "out/b": "kept"})
    sandbox.git("sparse-checkout", "set", "in")
    await approve(roost, check="test -e in/new -a ! -e out/b")
    job = await done(roost, "Work", {"in/new": "", "out/new": ""})
    commit(sandbox, {"in/c": ""})
    assert (await land(job)).stage == "landed"
    assert sandbox.git("ls-tree", "--name-only", "main:out").split() == ["b", "new"]
    assert not (sandbox.project / "out").exists() and not sandbox.git("status", "--short")


@pytest.mark.slow
async def test_a_submodule_that_the_target_moved_is_not_taken_back(sandbox, roost):
    library = sandbox.folder("library")
    sandbox.git("init", "-q", folder=library)
    commit(sandbox, {"version": "1"}, library)
    sandbox.git("-c", "protocol.file.allow=always", "submodule", "-q", "add", str(library), "lib")
    sandbox.git("commit", "-qm", "Add lib")
    await approve(roost, check=f'cat lib/version >> "{sandbox.root}/seen"')
    job = await done(roost, "Work", {})
    for version in "234":
        write(job.folder, {"a": version})
        commit(sandbox, {"version": version}, sandbox.project / "lib")
        sandbox.git("commit", "-qam", "Move lib")
        if version == "4":
            await roost.run(UpdateFromTarget(job.id))
        assert (await land(job)).stage == "landed"
        assert not sandbox.git("status", "--short") and not outstanding(sandbox, job)
    assert (sandbox.root / "seen").read_text() == "234"


async def test_hooks_signing_and_identity_apply(sandbox, roost):
    async def refused(cause, **options):
        landing = await land(job, **options)
        assert landing.stage == "refused" and cause in landing.problem.message
        assert everything(sandbox) == before and (job.folder / "a").read_text() == "work"
        return landing.problem.diagnostic

    job = await done(roost, "Work", {"a": "work"})
    commit(sandbox, {"b": ""})
    before = everything(sandbox)
    hook(sandbox, "pre-commit", "echo line too long; exit 1")
    assert "line too long" in await refused("hook rejected")
    sandbox.git("add", "--all", folder=job.folder)
    sandbox.git("commit", "-qnm", "Work", folder=job.folder)
    hook(sandbox, "commit-msg", "exit 1")
    await refused("hook rejected", squash=True)
    sandbox.git("config", "commit.gpgSign", "true")
    sandbox.git("config", "gpg.program", "false")
    await refused("could not sign")
    identity = (sandbox.home / ".gitconfig").read_text()
    write(sandbox.home, {".gitconfig": "[user]\nuseConfigOnly = true\n"})
    await refused("no user.name")
    write(sandbox.home, {".gitconfig": identity})
    signer = sandbox.script("signer", r"cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo SEAL")
    sandbox.git("config", "gpg.program", str(signer))
    assert (await land(job)).stage == "landed"
    assert "gpgsig SEAL" in sandbox.git("cat-file", "commit", "main")


async def test_what_is_known_at_once_is_refused_at_once(sandbox, roost):
    async def refused(chat, cause, **options):
        with pytest.raises(RoostError, match=cause):
            await roost.run(Land(chat.id, **options))
        assert (await chat.chat()).landing is None

    await refused(await done(roost, "Here", {}, worktree=None), "has no worktree")
    job = await Job.add(roost, "Work", worktree=NewWorktree("work", sandbox.git("rev-parse", "HEAD").strip()))
    await refused(job, "still working")
    folder = await job.finish()
    await refused(job, "no target")
    await refused(job, "nothing to land", target="main")
    commit(sandbox, {"a": ""}, folder)
    for name in ("gone", "main~0", "--all"):
        await refused(job, "no local branch", target=name)
    await refused(job, "its own target", target="work")
    for name in ("check", "setup"):
        write(sandbox.project, {".roost.toml": f"{name} = 'true'"})
        await refused(job, f"`{name}` command is new", target="main")
    (sandbox.project / ".roost.toml").unlink()
    sandbox.git("branch", "release")
    commit(sandbox, {"b": ""})
    sandbox.git("merge", "-q", "--no-commit", "main", folder=folder)
    await refused(job, "merge is in progress", target="main")
    sandbox.git("merge", "--abort", folder=folder)
    assert (await land(job, target="release")).stage == "landed"
    assert (await job.chat()).worktree.target == "release" and subjects(sandbox, "release")[0] == "Change a"
