"""`roost plan`, and the same operations as tools of `roost mcp`."""

import json
import os
import pty
from pathlib import Path

import pytest

from tests.support.agents.scripted import play, wait_for
from tests.support.mcp_client import PlainClient
from tests.support.outside import eventually
from tests.support.plans import NOTES, SAVING, SPEC, workflow
from tests.support.tasks import commit, write


@pytest.fixture
def planned(repository, sandbox, scripted_claude, cli):
    commit(sandbox, {"spec/workflow.kvx": workflow("standard"), SPEC: NOTES})
    assert cli.json("trust", repository)["verify_cmds"] == ["grep -q saved notes/store.py"]
    return repository


def typed_at_a_terminal(cli, text, *arguments):
    ours, theirs = pty.openpty()
    process = cli.start(*arguments, stdin=theirs)
    os.write(ours, text.encode())
    said = "".join(process.communicate(timeout=60))
    os.close(ours)
    os.close(theirs)
    return process.returncode, said


def test_a_task_goes_from_next_to_done(planned, cli):
    assert cli.json("plan", "next") == {"id": "1.1", "title": "Save a note"}
    cli("plan", "start", "1.1")
    assert "symbol save_note has no definition" in cli("plan", "done", "1.1", "--yes", status=1).stderr
    write(planned, SAVING | {"stray.txt": ""})
    assert "stray.txt" in cli("plan", "guard").stdout and cli("plan", "guard", "--strict", status=1)
    assert cli.json("plan", "done", "1.1")["status"] == "done"
    assert [each["status"] for each in cli.json("plan")] == ["done", "pending", "pending", "pending"]
    assert cli.json("plan", "lint")
    write(planned, {SPEC: NOTES.replace('requires = ["1.1"]', "requires = 7")})
    assert f"{SPEC}:18: error" in cli("plan", "lint", status=1).stderr
    write(planned, {SPEC: ""})
    assert cli.json("plan", "next") is None


def test_only_a_person_at_a_terminal_forces(planned, sandbox, cli):
    forcing = ("plan", "done", "1.1", "--force", "--yes")
    assert "at a terminal" in cli(*forcing, typed="1.1\n", status=1).stderr
    assert typed_at_a_terminal(cli, "y\n", *forcing)[0] == 1
    sandbox.environment["ROOST_CHAT"] = "any"
    assert "Only the user" in typed_at_a_terminal(cli, "1.1\n", *forcing)[1]
    assert "Only the user" in cli("plan", "stop", status=1).stderr
    del sandbox.environment["ROOST_CHAT"]
    assert (planned / SPEC).read_text() == NOTES
    assert typed_at_a_terminal(cli, "1.1\n", *forcing)[0] == 0
    assert (planned / SPEC).read_text() == NOTES.replace("pending", "done")


def test_a_task_in_a_terminal_gets_the_brief_and_is_handed_off(planned, sandbox, cli):
    sandbox.script("codex", f'printf "%s" "$2" > {sandbox.root}/heard')
    status, said = typed_at_a_terminal(cli, "handoff\nThe rest\n", "plan", "work", "1.1", "--agent", "codex")
    assert (status, "has not qualified" in said) == (0, True), said
    assert (sandbox.root / "heard").read_text().startswith("Task 1.1 Save a note\n")
    assert 'agent="codex in a terminal (' in (sandbox.root / "heard").read_text()
    assert "Next: The rest" in cli("plan", "brief", "1.1").stdout and (planned / SPEC).read_text() == NOTES
    cli("plan", "work", "1.1", "--agent", "nobody", status=1)
    assert (planned / SPEC).read_text() == NOTES


def test_a_new_plan_is_run_to_its_end(repository, sandbox, scripted_claude, cli):
    cli("plan", "new", "notes", "--yes")
    cli("plan", "add", "Write the manual", "--touches", "manual.md", "--verify", "test -s manual.md")
    with (repository / SPEC).open("a") as spec:
        spec.write(f"note = {play(wait_for(sandbox.root / 'gate'))}\n")
    running = cli.start("plan", "run", "--yes")
    (chat,) = eventually(
        lambda: [each for each in cli.json("chats") if Path(each["folder"], "README.md").exists()]
    )
    write(chat["folder"], {"manual.md": "Read me"})
    (sandbox.root / "gate").touch()
    assert (
        running.communicate(timeout=60)[0] == "1 of 1 tasks are done.\n"
        and (repository / "manual.md").exists()
    )


def test_an_mcp_client_has_the_same_operations_and_none_that_forces(planned, cli):
    client = PlainClient(cli)
    offered = client.request("tools/list")["tools"]
    assert {"spec_done", "get_symbol", "remember", "recall", "subagent_spawn"} <= {
        each["name"] for each in offered
    }
    assert not any(word in json.dumps(offered).lower() for word in ("force", "trust_", "approve"))
    client.text_of("spec_start", id="1.1")
    assert "cannot go by" in client.text_of("spec_release", id="1.1", agent=" the  user")
    assert "no argument 'force'" in client.text_of("spec_done", id="1.1", force=True)
    assert json.loads(client.text_of("spec_done"))["error"]["code"] == "checks_failed"
    write(planned, SAVING)
    assert "notes/store.py:1" in client.text_of("get_symbol", name="save_note")
    assert "is done" in client.text_of("spec_done")
    client.text_of("remember", text="Notes are plain files.", type="decision")
    assert "plain files" in client.text_of("recall", query="notes")
    assert [each["source"] for each in cli.json("recall", "plain")] == ["agent"]
    client.leave()
