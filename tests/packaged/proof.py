"""The installed .deb, from outside. `make package-test` runs this; `make test` does not collect it."""

import asyncio
import shutil
import tarfile
import zipfile
from contextlib import closing
from pathlib import Path
from subprocess import run

import pytest

import roost
from roost.host import processes
from roost.host.settings_file import change_setting
from tests.packaged.root import RELEASE, ROOT, administer, inside, make_older, shared
from tests.support.agents.real_acp import PACKAGES
from tests.support.agents.steps import Hold, Run, Say, Use, Write
from tests.support.desktop import Desktop
from tests.support.graph import put
from tests.support.keys import KEY
from tests.support.lsp_client import PROJECT, LspEditor
from tests.support.mcp_client import PlainClient
from tests.support.outside import CommandLine, command_of, eventually, virtual_screen

pytest_plugins = ["tests.support.secret_service"]

SOURCES = {
    "a.py": "def py_one(): pass",
    "a.js": "function js_one() {}",
    "a.ts": "function ts_one(): void {}",
    "a.go": "package a\nfunc go_one() {}",
    "a.rs": "fn rs_one() {}",
    "a.java": "class java_one {}",
    "a.c": "void c_one(void) {}",
    "a.cpp": "void cpp_one() {}",
}


@pytest.fixture
def desktop(sandbox):
    """The screen, and later the bus and the model, are outside the root."""
    with virtual_screen() as screen:
        sandbox.environment |= {"DISPLAY": screen.display, "XDG_RUNTIME_DIR": str(sandbox.folder("run"))}
        with closing(Desktop(sandbox, screen)) as made:
            yield made


@pytest.fixture
def cli(sandbox):
    """Name `desktop` and the agents before this one, so that Roost ends first."""
    put(sandbox.project, PROJECT | SOURCES)
    sandbox.git("init", "-q")
    sandbox.git("add", ".")
    sandbox.git("commit", "-qm", "Start")
    change_setting(sandbox.folders.settings, "project_tools", True)
    with shared(sandbox.root):
        with closing(CommandLine(sandbox)) as made:
            made.program = inside(sandbox.project, "roost")
            yield made
        eventually(lambda: has_ended(sandbox))


@pytest.fixture
def real_program(real_agent):
    with shared(real_agent.program.parents[1]):
        yield real_agent


def has_ended(sandbox):
    commands = map(command_of, processes.marked({"HOME": str(sandbox.home)}))
    return not any(command and Path(command[0]).name == "roost" for command in commands)


def ask(cli, agent, *more):
    return cli.json("ask", "Save a note", "--agent", agent, "--approve=all", "--yes", *more)


def test_the_root_has_no_python_and_any_user_can_run_roost():
    assert not [*ROOT.glob("usr/bin/python*"), *ROOT.glob("usr/lib/*/libQt*")]
    assert administer("runuser", "-u", "nobody", "--", "roost", "--version") == f"roost {roost.__version__}\n"
    assert not administer("find", "/opt/roost", "!", "-perm", "-o=r", "-o", "-xtype", "l")


def test_every_library_finds_what_it_links():
    files = administer("find", "/opt/roost", "-type", "f", "-name", "*.so*", "!", "-name", "libqgtk3.so")
    linked = administer("env", "LD_LIBRARY_PATH=/opt/roost/_internal", "ldd", *files.split())
    assert "libqwayland.so" in linked and "not found" not in linked


def test_the_desktop_files_manual_licences_and_bridge(sandbox, cli):
    share, bundle = ROOT / "usr/share", ROOT / "opt/roost/_internal"
    assert "Icon=roost\n" in (share / "applications/roost.desktop").read_text()
    assert len([*share.glob("icons/hicolor/*/apps/roost.*")]) > 5 and [*share.glob("metainfo/*.xml")]
    assert (share / "doc/roost/README.md").exists() and (share / "doc/roost/docs/chat.md").exists()
    for text in ("pyside6_essentials/LGPL-3", "python/*", "fonts/Inter*", "icons/*", "bridge/*", "mcp/*"):
        assert [*bundle.glob(f"licences/{text}")], text
    assert not [each for part in ("Qml", "Quick", "Network", "Pdf") for each in bundle.rglob(f"*Qt*{part}*")]
    cli("install-vscode", "--save", vsix := sandbox.root / "bridge.vsix")
    with zipfile.ZipFile(vsix) as package:
        assert package.read("extension/command.json") == b'["/opt/roost/roost"]'
        assert package.read("extension/dist/extension.js")


def test_the_window_and_a_real_agents_turn_with_roosts_tools(sandbox, real_program, desktop, cli):
    window = cli.start()
    desktop.activates("Roost")
    real_program.model.script(
        [Use("roost", "get_symbol", {"name": "save_note"})], [Write("note.txt", "kept\n")], [Say("Saved.")]
    )
    answer = ask(cli, real_program.id)
    assert (answer["text"], (sandbox.project / "note.txt").read_text()) == ("Saved.", "kept\n")
    assert "notes/store.py" in real_program.model.requests[-1].text
    cli("open", answer["chat"])
    desktop.activates("Save a note - Roost")
    assert cli.owner().pid == window.pid
    desktop.photograph(f"packaged-{real_program.id}")
    desktop.screen.xdotool("key", "ctrl+q")
    assert (window.wait(), window.stderr.read()) == (0, "")


def test_the_built_in_agent_on_each_api(sandbox, any_builtin, cli):
    any_builtin.model.script([Write("note.txt", "kept\n")], [Say("Saved.")])
    answer = ask(cli, any_builtin.id, "--worktree")
    assert (answer["text"], Path(answer["folder"], "note.txt").read_text()) == ("Saved.", "kept\n")


def test_the_built_in_agent_as_a_client_of_an_mcp_server(sandbox, builtin, cli):
    change_setting(sandbox.folders.settings, "mcp_servers.other", {"command": "roost mcp"})
    builtin.model.script([Use("other", "get_symbol", {"name": "save_note"})], [Say("Found.")])
    assert ask(cli, builtin.id)["text"] == "Found." and "notes/store.py" in builtin.model.requests[-1].text


def test_an_acp_agent(opencode, cli):
    with shared(PACKAGES):
        opencode.model.script([Say("Hello.")])
        assert ask(cli, opencode.id)["text"] == "Hello."


def test_a_key_in_the_keyring(builtin, secrets, cli):
    cli("agents", "add", "mine", "--url", builtin.settings.url, "--model", "swift", "--keyring", typed=KEY)
    assert list(secrets.entries().values()) == [KEY]
    builtin.model.script([Say("Hello.")])
    assert ask(cli, "mine")["text"] == "Hello."
    assert builtin.model.requests[0].headers["authorization"] == f"Bearer {KEY}"


@pytest.mark.parametrize(
    "own", [{}, {"LD_LIBRARY_PATH": "/mine", "QT_PLUGIN_PATH": "/a", "PYTHONPATH": "/b"}]
)
def test_programs_see_the_users_variables_and_none_of_the_bundles(sandbox, builtin, desktop, cli, own):
    """Through a Roost that another one started and detached, and that has loaded Qt."""
    sandbox.environment |= own

    def spy(name, then):
        seen = sandbox.root / f"by-{name}"
        return str(sandbox.script(name, f"cat /proc/$$/environ >{seen}.$$; mv {seen}.$$ {seen}; {then}"))

    spy("git", 'exec /usr/bin/git "$@"')
    sandbox.environment["SHELL"] = spy("shell", 'exec /bin/sh "$@"')
    builtin.model.script([Run(spy("tool", ""))], [Say("Done.")])
    ask(cli, builtin.id)
    for program in ("git", "tool", "shell"):
        listing = (sandbox.root / f"by-{program}").read_text()
        seen = dict(each.split("=", 1) for each in listing.split("\0") if each)
        seen.pop("PYTHONUNBUFFERED", "")  # the built-in agent's own, for its commands' live output
        special = ("LD_", "QT_", "QML", "PYTHON", "_PYI", "PYSIDE", "SSL_")
        assert {name: value for name, value in seen.items() if name.startswith(special)} == own, program
        assert "/opt/roost" not in listing


def test_the_code_graph_in_each_language_and_roost_mcp(sandbox, cli):
    del sandbox.environment["LANG"]  # the project's name is not ASCII
    cli("trust", sandbox.project, "--yes")
    for path in SOURCES:
        assert [each["path"] for each in cli.json("code", "symbol", f"{path[2:]}_one")] == [path]
    client = PlainClient(cli)
    assert "notes/store.py" in client.text_of("get_symbol", name="save_note")
    client.leave()


async def test_the_language_server(sandbox, cli):
    cli("trust", sandbox.project, "--yes")
    editor = LspEditor(sandbox.project)
    await editor.client.start_io(*cli.program, "lsp", env=sandbox.environment)
    await editor.request("initialize", capabilities={}, rootUri=sandbox.project.as_uri())
    editor.tell("initialized")
    editor.open("main.py")
    assert [place[:2] for place in await editor.definitions("main.py", 2, 10)] == [
        (editor.uri("notes/store.py"), 1)
    ]
    await editor.client.shutdown_async(None)
    editor.client.exit(None)
    assert await asyncio.gather(editor.process.stderr.read(), editor.process.wait()) == [b"", 0]
    await editor.client.stop()


def test_the_tour(sandbox, desktop, cli):
    tour = cli.start("demo")

    def has_edits():
        desktop.screen.xdotool("key", "Return")
        status = ("git", "--no-optional-locks", "status", "--porcelain")
        worktrees = (each.parent for each in sandbox.root.glob("tmp/*/data/worktrees/*/*/.git"))
        shown = (run(status, cwd=each, env=sandbox.environment, capture_output=True) for each in worktrees)
        # While it is being checked out, a worktree shows deletions.
        return any(b" M " in each.stdout for each in shown)

    try:
        desktop.activates("Tour - Roost")
        eventually(has_edits, 90)
        desktop.photograph("packaged-tour")
    finally:
        tour.terminate()
    assert (tour.wait(), tour.stderr.read()) == (0, "")


def test_an_idle_older_roost_is_replaced_at_once(desktop, cli):
    make_older()
    older = cli.start()
    desktop.activates("Roost")
    assert cli.json("doctor")["runtime"] == f"0.0.1, process {older.pid}"
    administer("dpkg", "--install", "/roost.deb")
    newer = cli.start()
    assert (older.wait(), older.stderr.read()) == (0, "")
    desktop.activates("Roost")
    assert cli.json("doctor")["runtime"] == f"{roost.__version__}, process {newer.pid}"


def test_an_older_roost_works_on_after_an_upgrade_and_is_asked_about_while_busy(builtin, desktop, cli):
    make_older()
    older = cli.start()
    desktop.activates("Roost")
    administer("dpkg", "--install", "/roost.deb")
    builtin.model.script([Say("Begun", hold := Hold(), " and done.")])  # its libraries are not loaded yet
    chat = ask(cli, builtin.id, "--detach")["chat"]
    eventually(lambda: builtin.model.requests)
    declining = cli.start()
    desktop.activates("An older Roost (0.0.1) is at work")
    desktop.screen.xdotool("key", "Escape")
    assert declining.wait() == 0 and cli.owner().pid == older.pid
    hold.release()
    eventually(lambda: cli.chat(chat)["status"] == "completed")
    newer = cli.start()
    assert (older.wait(), older.stderr.read()) == (0, "")
    eventually(desktop.screen.windows)
    assert cli.owner().pid == newer.pid and "Begun and done." in cli("export", chat).stdout


def test_the_archive_runs_from_any_folder(sandbox, desktop, cli):
    with tarfile.open(f"{RELEASE}.tar.gz") as archive:
        archive.extractall(folder := sandbox.folder("мои программы"), filter="data")
    (sandbox.bin / "roost").symlink_to(folder / "roost/roost")
    cli("trust", sandbox.project, "--yes")
    assert cli.json("code", "symbol", "save_note")
    cli()
    desktop.activates("Roost")
    assert cli.owner().cmdline()[0] == str(folder / "roost/roost")


def test_removing_it_leaves_the_users_data_and_nothing_else(sandbox, builtin, cli):
    del sandbox.environment["ROOST_HOME"]
    shutil.copy(sandbox.folders.settings, sandbox.folder("home/.config/roost"))
    builtin.model.script([Say("Saved.")])
    chat = ask(cli, builtin.id)["chat"]
    cli("stop")
    eventually(lambda: has_ended(sandbox))
    data = {file: file.read_bytes() for file in sandbox.home.rglob("*") if file.is_file()}
    administer("apt-get", "purge", "--yes", "roost")
    try:
        assert not (ROOT / "opt/roost").exists()
        assert not administer("find", "/usr", "/etc", "-iname", "*roost*")
        assert all(file.read_bytes() == content for file, content in data.items())
        assert sandbox.home / ".local/share/roost/roost.db" in data
    finally:
        administer("dpkg", "--install", "/roost.deb")
    assert "Saved." in cli("export", chat).stdout
