"""Roost is killed at each step of a landing, held there by a hook, a filter or a command."""

from pathlib import Path

import psutil
import pytest

from roost.host.processes import is_alive
from tests.support.landing import Gate, declare, everything, hook, subjects
from tests.support.outside import eventually
from tests.support.tasks import commit, write

_HAS_MAIN = "grep -q ' refs/heads/main$'"
# By step: the stage, what holds it there and on what condition, and whether the work is then sure to land.
STEPS = {
    "committing": ("committing", "pre-commit", "true", False),
    "replaying": ("replaying", "signer", "git diff --cached --quiet", False),
    "making the scratch": ("setting-up", "smudge", "pwd | grep -q /data/landing/", False),
    "setting up": ("setting-up", "setup", "true", False),
    "checking": ("checking", "check", "true", False),
    "recording": ("moving", "reference-transaction", '[ "$1" = committed ] && grep -q roost/landed', False),
    "locking": ("moving", "reference-transaction", f'[ "$1" = prepared ] && {_HAS_MAIN}', False),
    "writing files": ("moving", "smudge", "[ -d .git ]", True),
    "moving the ref": (
        "moving",
        "reference-transaction",
        f'[ "$1" = prepared -a -e a ] && {_HAS_MAIN}',
        True,
    ),
    "after the move": ("moving", "post-merge", "[ -d .git ]", True),
    "levelling": ("moving", "smudge", "pwd | grep -q /data/worktrees/", True),
}


def hold(sandbox, means, waiting):
    commands = {"setup": "true", "check": f'echo >> "{sandbox.root}/checks"'}
    if means == "smudge":
        sandbox.git("config", "filter.held.smudge", sandbox.script("smudge", f"{waiting}; cat").name)
        write(sandbox.project, {".git/info/attributes": "*.held filter=held\n"})
    elif means == "signer":
        sealing = r"cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2; echo SEAL"
        sandbox.git("config", "gpg.program", str(sandbox.script("signer", f"{waiting}; {sealing}")))
        sandbox.git("config", "commit.gpgSign", "true")
    elif means in commands:
        commands[means] += f"; {waiting}"
    else:
        hook(sandbox, means, waiting)
    declare(sandbox, **commands)


@pytest.mark.parametrize("step", STEPS)
def test_a_kill_leaves_the_target_whole_and_the_next_start_tells_the_truth(
    sandbox, repository, scripted_claude, cli, step
):
    def landing():
        return cli.chat(chat["chat"])["landing"]

    def checks():
        return (sandbox.root / "checks").exists() and (sandbox.root / "checks").read_text()

    stage, means, condition, lands = STEPS[step]
    gate = Gate(sandbox)
    cli("trust", ".")
    chat = cli.json("ask", "Work", "--worktree")
    folder = Path(chat["folder"])
    write(folder, {"a": "work", "m.held": "work", "z": "work"})
    commit(sandbox, {"theirs.held": "theirs"})
    write(repository, {"README.md": "mine", "untracked": "mine", ".env": "mine"})
    hold(sandbox, means, f"if {condition}; then {gate.command}; fi")
    before, owner = everything(sandbox), cli.owner()
    try:
        cli.start("land", chat["chat"], "--yes")
        held = psutil.Process(eventually(gate.arrivals)[0])
        assert landing()["stage"] == stage
        owner.kill()
        eventually(lambda: not is_alive(owner))
        checked = checks()
        after_restart = landing()["stage"]
        assert after_restart == "moving" or not lands
        assert is_alive(held) == lands
    finally:
        gate.open()

    eventually(lambda: landing()["stage"] == ("landed" if lands else "cancelled"))
    assert checks() == checked and not list((repository / ".git").rglob("*.lock"))
    if not lands:
        assert everything(sandbox) == before and not sandbox.git("for-each-ref", "refs/roost/landed")
        assert step != "making the scratch" or len(sandbox.git("worktree", "list").splitlines()) == 2
        cli("land", chat["chat"], "--yes")
    assert subjects(sandbox)[:-1] == ["Work", "Change theirs.held"]
    assert sandbox.git("status", "--short", "--ignored").split() == (
        ["M", "README.md", "??", "untracked", "!!", ".env", "!!", ".roost.toml"]
    )
    assert not sandbox.git("status", "--short", folder=folder) + sandbox.git("diff", "main", folder=folder)
