import shutil

import pytest

from roost.model.errors import RoostError
from roost.model.operations.system import ChangeSetting, OpenInTerminal, OpenShell, OpenWorkspace
from roost.model.worktrees import NewWorktree
from tests.runtime.trying import worktree_chat
from tests.support.agents.scripted import hang, play
from tests.support.waiting import until

pytestmark = pytest.mark.usefixtures("scripted_claude")


def recorder(sandbox, name, words='"$@"'):
    """Makes a program, and gives a way to wait for what it was started with."""
    record = sandbox.root / f"{name}.record"
    sandbox.script(name, f"printf '%s\\n' {words} > {record}.new; mv {record}.new {record}")
    return lambda: until(lambda: record.exists() and record.read_text().splitlines())


@pytest.fixture
def users_shell(sandbox):
    started = recorder(sandbox, "record", '"$PWD" "$ROOST_PORT" "$@"')
    sandbox.environment["SHELL"] = str(sandbox.script("my shell", '[ "$2" = -l ] || exec record "$@"'))
    return started


async def test_the_users_shell_opens_in_the_worktree_with_its_port(users_shell, roost):
    chat = await worktree_chat(roost)
    await roost.run(ChangeSetting("terminal", "sh"))
    await roost.run(OpenShell(chat.id))
    assert await users_shell() == [chat.folder, str(chat.worktree.port), "-i"]


async def test_the_agents_own_terminal_gets_the_port_too(sandbox, roost):
    chat = await worktree_chat(roost)
    await roost.run(ChangeSetting("terminal", "sh"))
    started = recorder(sandbox, "claude", '"$PWD" "$ROOST_PORT"')
    await roost.run(OpenInTerminal("claude", chat.folder, chat.id))
    assert await started() == [chat.folder, str(chat.worktree.port)]


@pytest.mark.parametrize(
    ("setting", "options"),
    [
        ("", ["--goto"]),
        ("code", []),
        ("code -n {path}:{line}:1", ["-n"]),
        ("code -n --line {line} {path}", ["-n"]),
        ("code -n +{line} {path}", ["-n"]),
        ("code --line={line} {path}", []),
    ],
)
async def test_the_editor_gets_the_folder_without_a_line(sandbox, roost, setting, options):
    started = recorder(sandbox, "code")
    await roost.run(ChangeSetting("editor", setting))
    await roost.run(OpenWorkspace((await roost.ended(await roost.ask("hello"))).turn.chat))
    assert await started() == [*options, str(sandbox.project)]


@pytest.fixture
def no_editor(sandbox):
    for name in ("git", "mv"):
        sandbox.alias(name, shutil.which(name))
    sandbox.environment["PATH"] = str(sandbox.bin)


async def test_without_an_editor_the_file_manager_shows_it(sandbox, no_editor, roost):
    chat = (await roost.ended(await roost.ask("hello"))).turn.chat
    with pytest.raises(RoostError, match="No editor was found"):
        await roost.run(OpenWorkspace(chat))
    started = recorder(sandbox, "xdg-open")
    sandbox.alias("open", "xdg-open")
    await roost.run(OpenWorkspace(chat))
    assert (await started())[-1] == str(sandbox.project)


@pytest.mark.parametrize("opening", [OpenShell, OpenWorkspace])
async def test_a_worktree_that_is_planned_or_missing_is_explained(roost, opening):
    for setting in ("terminal", "editor"):
        await roost.run(ChangeSetting(setting, "true"))
    chat = await worktree_chat(roost)
    shutil.rmtree(chat.worktree.path)
    with pytest.raises(RoostError, match="is gone"):
        await roost.run(opening(chat.id))
    parent = await roost.ask(play(hang()))
    waiting = await roost.ask("later", worktree=NewWorktree(), after=(parent.chat,))
    with pytest.raises(RoostError, match="no worktree yet"):
        await roost.run(opening(waiting.chat))
