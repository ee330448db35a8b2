"""`roost demo` as a process of its own."""

from contextlib import contextmanager

import psutil
import pytest

from roost.host import processes
from roost.tour.story import project_files, read_story
from tests.support.outside import CommandLine, eventually, virtual_screen


@pytest.fixture
def command_line(sandbox):
    return CommandLine(sandbox)


@pytest.fixture
def screen(sandbox):
    with virtual_screen() as screen:
        sandbox.environment["DISPLAY"] = screen.display
        yield screen


@contextmanager
def touring(command_line):
    with command_line.start("demo") as process:
        try:
            yield process
        finally:
            process.terminate()


def tours(sandbox):
    return set((sandbox.root / "tmp").iterdir())


def test_it_says_when_there_is_no_display_or_no_git(sandbox, command_line):
    environment = sandbox.environment
    with virtual_screen() as screen:
        environment |= {"DISPLAY": screen.display, "PATH": str(sandbox.bin)}
        assert "The tour needs Git, which was not found." in command_line("demo", status=1).stderr
        sandbox.script("git", 'echo "git version 2.30.1"')
        assert "needs Git 2.38 or later" in command_line("demo", status=1).stderr
    assert command_line("demo", status=1).stderr.startswith("roost: No window can be opened")
    del environment["DISPLAY"]
    assert "The tour needs a desktop" in command_line("demo", status=1).stderr
    assert not tours(sandbox)


def test_a_tour_clears_what_a_killed_one_left_and_spares_what_runs(sandbox, command_line, screen):
    sandbox.environment["ANTHROPIC_API_KEY"] = "not-for-the-tour"
    with touring(command_line) as killed:
        screen.focus("Tour - Roost")
        (folder,) = tours(sandbox)
        marker = {processes.RUNTIME_VARIABLE: str(folder / "data")}

        def has_begun():
            screen.xdotool("key", "Return")
            return (folder / "data/worktrees").exists()

        eventually(has_begun)
        eventually(lambda: list(folder.glob("data/worktrees/**/vat.py")))
        agent = eventually(lambda: [each for each in processes.marked(marker) if is_scripted(each)])[0]
        assert "not-for-the-tour" not in agent.environ().values()
        agent.suspend()  # or it would end by itself, with its input

        with touring(command_line) as beside:
            eventually(lambda: len(screen.windows("Tour - Roost")) == 2)
        assert (beside.returncode, tours(sandbox)) == (0, {folder})
        killed.kill()

    with touring(command_line):
        eventually(lambda: not folder.exists() and screen.windows("^Tour - Roost"))
    assert not tours(sandbox) and not processes.is_alive(agent)
    assert [each.name for each in sandbox.folders.data.iterdir()] == ["settings.toml"]


def is_scripted(process):
    try:
        return "--scripted-agent" in process.cmdline() and "worktrees" in process.cwd()
    except psutil.Error:
        return False


def test_the_scripted_agent_is_not_offered_and_does_nothing_in_a_real_project(sandbox, command_line):
    (sandbox.project / "shop").mkdir()
    (file := sandbox.project / "shop/vat.py").write_text(project_files()["shop/vat.py"])
    try:
        assert [agent["id"] for agent in command_line.json("agents")] == ["codex", "claude"]
        command_line("trust", ".")
        command_line(
            "agents", "add", "sneaked", "--acp", " ".join([*command_line.program, "--scripted-agent"])
        )
        prompt = read_story().aside.prompt
        assert (
            "work only in its throwaway project" in command_line("ask", "--agent", "sneaked", prompt).stdout
        )
    finally:
        command_line.close()
    assert file.read_text() == project_files()["shop/vat.py"]
