import pytest

from roost.host.settings_file import change_setting, read_appearance, read_settings
from roost.model.errors import RoostError
from roost.model.settings import AgentSettings, Appearance, Settings

CLEAN = '# mine\nappearance = "high-contrast"\n\n[agents.codex]\nprogram = "/opt/Мой Codex"\n'
MEANT = Settings(Appearance.HIGH_CONTRAST, agents={"codex": AgentSettings(program="/opt/Мой Codex")})


@pytest.fixture
def file(tmp_path):
    return tmp_path / "settings.toml"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "\n\n  " + CLEAN.replace("high-contrast", "High Contrast"),
        CLEAN.replace("appearance", "Appearance").replace("agents.codex", "Agents.Codex"),
    ],
)
def test_settings_read_and_change_the_same_however_they_were_saved(file, text):
    file.write_bytes(text.encode())
    assert (read_settings(file), read_appearance(file)) == (MEANT, MEANT.appearance)
    change_setting(file, "agents.codex.program", "/bin/codex")
    change_setting(file, "agents.claude.program", "/bin/claude")
    change_setting(file, "text_size", 16)
    programs = {name: AgentSettings(program=f"/bin/{name}") for name in ("codex", "claude")}
    assert read_settings(file) == Settings(Appearance.HIGH_CONTRAST, 16, agents=programs)
    assert "# mine" in file.read_text()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"text_size = 14\nappearance = dark", "line 2"),
        (b'apearance = "dark"', "no setting named apearance"),
        (b'[agents.codex]\npath = "x"', "no setting named agents.codex.path"),
        (b'appearance = "blue"', "'blue'"),
        ('editor = "code\xa0--goto"'.encode(), "no-break space"),
        (b"text_size = 200", "from 10 to 28"),
        (b"silence_minutes = nan", "0 or more"),
        (b'editor = "a"\nEditor = "b"', "set twice"),
        (CLEAN.encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_is_named_and_the_file_is_never_overwritten(file, content, cause):
    file.write_bytes(content)
    for attempt in (lambda: read_settings(file), lambda: change_setting(file, "terminal", "kitty")):
        with pytest.raises(RoostError, match=cause):
            attempt()
    assert file.read_bytes() == content


def test_a_bad_value_is_refused_and_a_linked_file_stays_a_link(file, tmp_path):
    (dotfile := tmp_path / "dotfile").write_text(CLEAN)
    file.symlink_to(dotfile)
    with pytest.raises(RoostError, match="text_size"):
        change_setting(file, "text_size", "large")
    assert dotfile.read_text() == CLEAN
    change_setting(file, "text_size", 15)
    assert file.is_symlink() and read_settings(dotfile).text_size == 15
