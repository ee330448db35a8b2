"""`roost demo` as a process of its own."""

from contextlib import contextmanager

import psutil

from roost.host import processes
from roost.tour.story import project_files, read_story
from tests.support.outside import eventually, virtual_screen


@contextmanager
def touring(cli):
    with cli.start("demo") as process:
        try:
            yield process
        finally:
            process.terminate()


def tours(sandbox):
    return set((sandbox.root / "tmp").iterdir())


def test_it_says_when_there_is_no_display_or_no_git(sandbox, cli):
    environment = sandbox.environment
    with virtual_screen() as screen:
        environment |= {"DISPLAY": screen.display, "PATH": str(sandbox.bin)}
        assert "The tour needs Git, which was not found." in cli("demo", status=1).stderr
        sandbox.script("git", 'echo "git version 2.30.1"')
        assert "needs Git 2.38 or later" in cli("demo", status=1).stderr
    assert cli("demo", status=1).stderr.startswith("roost: No window can be opened")
    del environment["DISPLAY"]
    assert "The tour needs a desktop" in cli("demo", status=1).stderr
    assert "Neither DISPLAY nor WAYLAND_DISPLAY is set" in cli(status=1).stderr
    assert not tours(sandbox)


def test_a_tour_clears_what_a_killed_one_left_and_spares_what_runs(sandbox, screen, desktop, cli):
    sandbox.environment["ANTHROPIC_API_KEY"] = "not-for-the-tour"
    desktop.start_tray()
    with touring(cli) as killed:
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
        assert not desktop.has_icon()
        agent.suspend()  # or it would end by itself, with its input

        with touring(cli) as beside:
            eventually(lambda: len(screen.windows("Tour - Roost")) == 2)
            desktop.close_window("^Tour - Roost")
            beside.wait(60)
        assert (beside.returncode, tours(sandbox)) == (0, {folder})
        killed.kill()

    with touring(cli):
        eventually(lambda: not folder.exists() and screen.windows("^Tour - Roost"))
    assert not tours(sandbox) and not processes.is_alive(agent)
    assert [each.name for each in sandbox.folders.data.iterdir()] == ["settings.toml"]


def is_scripted(process):
    try:
        return "--scripted-agent" in process.cmdline() and "worktrees" in process.cwd()
    except psutil.Error:
        return False


def test_the_scripted_agent_is_not_offered_and_does_nothing_in_a_real_project(sandbox, cli):
    (sandbox.project / "shop").mkdir()
    (file := sandbox.project / "shop/vat.py").write_text(project_files()["shop/vat.py"])
    assert [agent["id"] for agent in cli.json("agents")] == ["codex", "claude"]
    cli("trust", ".")
    cli("agents", "add", "sneaked", "--acp", " ".join([*cli.program, "--scripted-agent"]))
    prompt = read_story().aside.prompt
    assert "work only in its throwaway project" in cli("ask", "--agent", "sneaked", prompt).stdout
    assert file.read_text() == project_files()["shop/vat.py"]
