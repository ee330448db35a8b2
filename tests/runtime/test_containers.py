"""Agents behind a prefix. Bubblewrap stands in for a container: it shows the project only at another path."""

import shlex
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.host import processes
from roost.host.path_map import PathMap
from roost.model.chats import Approve, Choice, Prompt
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.operations.chatting import AnswerDecision, Ask, StopChat
from roost.model.operations.system import ChangeSetting, CheckAgents
from roost.model.operations.writing import Attach
from roost.workspace.dev_container import dev_container_of
from tests.support.agents.steps import Run, Say, Write
from tests.support.running import said
from tests.support.waiting import unavailable, until

INSIDE = "/mnt/the app"


def boxed(sandbox, agent):
    """The agent's files and variables are the container's own: Roost can see none of them."""
    if not shutil.which("bwrap"):
        unavailable("bubblewrap is not installed.")
    own_home = sandbox.home.rename(sandbox.root / "home-of-the-container")
    sandbox.home.mkdir()
    mounts = [
        "--dev-bind",
        "/",
        "/",
        "--tmpfs",
        "/mnt",
        "--bind",
        sandbox.project,
        INSIDE,
        "--tmpfs",
        sandbox.project,
    ]
    variables = {
        name: value
        for name, value in sandbox.environment.items()
        if name.startswith(("ANTH", "CLAUDE", "OPENC", "npm"))
    }
    setting = [word for name, value in variables.items() for word in ("--setenv", name, value)]
    prefix = shlex.join(
        map(str, [shutil.which("bwrap"), *mounts, "--bind", own_home, sandbox.home, *setting])
    )
    agent.model.project = Path(INSIDE)
    return {"like": agent.id, "prefix": prefix, "folders": {str(sandbox.project): INSIDE}}


@pytest.fixture(params=["codex", "claude", "opencode"])
def agent(request, sandbox):
    sandbox.environment["HOST_SECRET"] = "stays here"
    return request.getfixturevalue(request.param)


async def test_a_real_agent_works_stops_and_resumes_in_a_container(sandbox, agent, roost):
    await roost.run(ChangeSetting("agents.boxed", boxed(sandbox, agent)))
    looking = Run('echo "$PWD ${HOST_SECRET-unseen}" > where')
    agent.model.script(
        [Write("made.txt", f"{INSIDE}/kept\n")], [looking], [Say(f"See [it](<{INSIDE}/made.txt>).")]
    )
    turn = await roost.ask("Remember the heron", choice=Choice("boxed"))
    (edit,) = await roost.decisions()
    (change,) = edit.request.changes
    assert change.path == str(sandbox.project / "made.txt") and f"+{INSIDE}/kept" in change.diff
    await roost.run(AnswerDecision(edit.id, Answer(True)))
    (command,) = await roost.decisions()
    assert command.request.folder == str(sandbox.project)
    await roost.run(AnswerDecision(command.id, Answer(True)))
    exchange = await roost.ended(turn)
    assert said(exchange) == f"See [it](<{sandbox.project}/made.txt>)."
    assert (str(sandbox.project / "made.txt"),) in [item.paths for item in exchange.items]
    assert (sandbox.project / "where").read_text() == f"{INSIDE} unseen\n"

    agent.model.script([Run("touch began; sleep 600")])
    await roost.ask("Take your time", chat=turn.chat, approve=Approve.ALL)
    await until((sandbox.project / "began").exists)
    await roost.run(StopChat(turn.chat))
    assert not processes.marked({"ROOST_CHAT": turn.chat})
    assert (await roost.ended(await roost.ask("Go on", chat=turn.chat))).turn.status == "completed"
    assert any("Remember the heron" in each.text and "Go on" in each.text for each in agent.model.requests)


async def test_what_the_container_cannot_see_is_refused_with_the_reason(sandbox, scripted_claude, roost):
    await roost.run(
        ChangeSetting(
            "agents.boxed", {"like": "claude", "prefix": "env", "folders": {str(sandbox.project): "/"}}
        )
    )
    await roost.run(CheckAgents())
    with pytest.raises(RoostError, match="cannot see"):
        await roost.ask("hello", choice=Choice("boxed"), folder=await roost.another_project())
    notes = await roost.run(Attach("notes.txt", b"x"))
    with pytest.raises(RoostError, match=r"cannot open notes\.txt"):
        await roost.run(Ask(Prompt("read", (notes,)), folder=str(sandbox.project), choice=Choice("boxed")))


@given(st.lists(st.text("aб %", min_size=1), max_size=3))
def test_paths_map_both_ways_and_nothing_else_is_touched(names):
    paths, ours = (
        PathMap({"/home/me/shop/": "/app", "/home/me/shop/data": "/data"}),
        str(Path("/home/me/shop", *names)),
    )
    message = {"cwd": ours, "items": [{"filePath": ours, "uri": Path(ours).as_uri()}], "command": ours}
    inside = paths.inward(message)
    assert (
        inside["cwd"] == inside["items"][0]["filePath"] == str(Path("/app", *names))
        and inside["command"] == ours
    )
    assert paths.outward(inside) == message
    assert paths.outward({"paths": ["/application", "/data/x"]}) == {
        "paths": ["/application", "/home/me/shop/data/x"]
    }


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("In /app/a.py:3 and `/app/b.py:4`", "In /home/shop/a.py:3 and `/home/shop/b.py:4`"),
        ("[a](/app/a.py)", "[a](/home/shop/a.py)"),
        ("GET /app/login, src/app/a.py:3, /apple/a.py:3, http://x/app/a:80", None),
    ],
)
def test_only_links_are_mapped_back_in_a_reply(text, shown):
    assert PathMap({"/home/shop": "/app"}).relinked(text) == (shown or text)


def test_a_link_mapped_to_a_folder_with_a_space_is_still_one_link():
    text = "[a](/app/a.py:2), /app/b.py:3-9 and `/app/c d.py:4`"
    assert PathMap({"/my shop": "/app"}).relinked(text) == (
        "[a](</my shop/a.py:2>), `/my shop/b.py:3-9` and `/my shop/c d.py:4`"
    )


@pytest.mark.parametrize(
    ("content", "inside"),
    [
        ("{}", "/workspaces/мой проект"),
        (
            '\ufeff{\r\n // "workspaceFolder": "/old",\r\n "a": "//", "workspaceFolder" : "/src",\r\n}',
            "/src",
        ),
        (
            '{/* "workspaceFolder": "/old" */ "workspaceFolder": "/w/${localWorkspaceFolderBasename}"}',
            "/w/мой проект",
        ),
    ],
)
def test_a_dev_container_gives_its_prefix_and_its_folder(sandbox, content, inside):
    assert dev_container_of(sandbox.project) is None
    (sandbox.folder("мой проект/.devcontainer") / "devcontainer.json").write_bytes(content.encode())
    found = dev_container_of(sandbox.project)
    assert shlex.split(found.prefix) == ["devcontainer", "exec", "--workspace-folder", str(sandbox.project)]
    assert found.folders == {str(sandbox.project): inside}
