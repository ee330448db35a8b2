import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.model.errors import RoostError
from roost.workspace.project_file import commands_of

CLEAN = '# Café\nsetup = """\nnpm ci\nmake"""\n\nrun = "npm start"\nother = 3\n[tool]\nname = "x"\n'


def read(folder, content):
    (folder / ".roost.toml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return {command.name: command.text for command in commands_of(folder)}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("setup", "Setup").replace("run", "RUN"),
    ],
)
def test_the_commands_read_the_same_however_the_file_was_saved(tmp_path, saved):
    assert read(tmp_path, saved) == {"setup": "npm ci\nmake", "run": "npm start"}


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ('run = "a"\nsetup = npm ci\n', "line 2: this is not valid TOML"),
        ('\nsetup = """\nnpm ci\n\n', "line 2: this is not valid TOML"),
        ('# run = 1\nsetup = """\nrun = 2\n"""\nrun = [\n"a",\n]\n', "line 5: run must be one command"),
        ('\r\n[scripts]\r\n\r\nsetup = "a"\r\n', r"line 4: setup must stand at the top .* \[scripts\]"),
        ('[[jobs]]\nRun = "a"\n', r"line 2: run must stand at the top .* \[jobs\]"),
        ('\n[setup]\ncommand = "a"\n', "line 2: setup must be one command"),
        ("a = '''\n]''''\nb = \"\\\"[\" # {\nrun = 1", "line 4: run must be one command"),
        ("a = 1\nb = [\n[1],\n", "line 2: this is not valid TOML"),
        ('run = "a"\nRun = "b"\n', "line 2: run is given twice"),
        ('run = "a\\u0000"', "line 1: run holds a null"),
        ('run = "a"\n# é\n'.encode("latin-1"), "line 2: the file must be saved as UTF-8"),
        ('run = "a"'.encode("utf-16"), "line 1: the file must be saved as UTF-8"),
        pytest.param("#" * 70_000, "larger than", id="huge"),
        pytest.param("a = " + "[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(tmp_path, content, error):
    with pytest.raises(RoostError, match=rf"\.roost\.toml.*{error}"):
        read(tmp_path, content)


def test_the_nearest_file_within_the_checkout_applies(repo):
    read(repo.folder.parent, 'run = "outside"')
    assert commands_of(repo / "src") == []
    read(repo.folder, 'run = "top"\nsetup = "top"')
    assert {each.folder for each in commands_of(repo / "src")} == {str(repo.folder)}
    assert read(repo / "src", 'run = "inner"\nsetup = " "') == {"run": "inner"}


def test_any_text_gives_its_command_or_a_clear_error(tmp_path):
    pieces = st.sampled_from(
        ["run", "Setup", " = ", '"', '"""', "[", "]", "\n", "\r", ".", "1", "{", "}", "#"]
    )

    @given(st.text(st.characters(min_codepoint=33, max_codepoint=126), min_size=1), st.lists(pieces))
    def check(command, noise):
        try:
            found = read(tmp_path, f"run = {json.dumps(command)}\n" + "".join(noise))
        except RoostError as error:
            assert ", line " in str(error) and ", line 1:" not in str(error)
        else:
            assert found["run"] == command

    check()
