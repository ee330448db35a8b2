import pytest

from roost.agents.acp import presets
from roost.host.endpoint_presets import endpoint_presets, preset_at
from roost.host.settings_file import change_setting, read_settings
from roost.model.endpoints import is_in_the_clear
from roost.model.errors import RoostError
from roost.model.settings import AgentSettings, Api, ModelOptions, as_written

URL = "https://models.invalid/v1"
CLEAN = f"""[agents.models]
url = "{URL}"
api = "anthropic"
model = "Qwen/Qwen2.5-7B"
key_env = "My_Key"

[agents.models.models."Qwen/Qwen2.5-7B"]
temperature = 0
effort = "high"

[agents.models.models."qwen/qwen2.5-7b"]
"""
OPTIONS = {"Qwen/Qwen2.5-7B": ModelOptions(temperature=0, effort="high"), "qwen/qwen2.5-7b": ModelOptions()}
MEANT = AgentSettings(url=URL, api=Api.ANTHROPIC, model="Qwen/Qwen2.5-7B", key_env="My_Key", models=OPTIONS)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "settings.toml"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace('api = "anthropic', 'API = "Anthropic').replace('effort = "high', 'Effort = "HIGH'),
        CLEAN.replace("agents.models", "Agents.Models").replace('.models."', '.Models."'),
    ],
)
def test_an_endpoint_reads_the_same_however_it_was_saved(file, text):
    file.write_bytes(text.encode())
    assert read_settings(file).agents == {"models": MEANT}
    changed = change_setting(file, 'agents.models.models."qwen/qwen2.5-7b".max_tokens', 9)
    assert changed.agents["models"].models == OPTIONS | {"qwen/qwen2.5-7b": ModelOptions(max_tokens=9)}


def test_what_is_written_reads_back_with_a_temperature_of_zero(file):
    assert change_setting(file, "agents.mine", as_written(MEANT)).agents == {"mine": MEANT}
    assert "max_tokens" not in file.read_text() and "keyring" not in file.read_text()


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ({"url": "localhost:1234/v1"}, "must begin with http"),
        ({"url": "http://:80/v1"}, "needs a host"),
        ({"url": "http://models.invalid:port"}, "needs a host"),
        ({"url": f"{URL}\u200b"}, "invisible"),
        ({"url": f"{URL}/chat/completions"}, "leave out /chat/completions"),
        ({"url": "https://me:SECRET@models.invalid"}, "cannot hold a key"),
        ({"url": f"{URL}?key=SECRET"}, "cannot hold a key"),
        ({"url": f"{URL}/sk-SECRET"}, "cannot hold a key"),
        ({"key_env": "sk-SECRET"}, "looks like a key"),
        ({"key_env": "AIzaSECRET"}, "looks like a key"),
        ({"key_env": "gsk_SECRETabcdefGHIJKLmnopqr"}, "looks like a key"),
        ({"key_env": "a1b2c3d4e5f6a7b8c9d0e1f2a3b4c5d6"}, "looks like a key"),
        ({"key_env": "$SECRET"}, "without a \\$"),
        ({"key_env": "K", "environment": {"K": "SECRET"}}, "cannot be given its value"),
        ({"key_env": "K", "keyring": True}, "not both"),
        ({"key": "SECRET"}, "no setting named agents.mine.key"),
        ({"api": "cohere"}, "'cohere'"),
        ({"acp": "agent"}, "has no `acp`"),
        ({"url": "", "model": "m"}, "`model` needs a `url`"),
        ({"model": "m "}, "end with a space"),
        ({"models": {"m": {"temperature": 2.5}}}, "from 0 to 2"),
        ({"models": {"m": {"temperature": float("nan")}}}, "from 0 to 2"),
        ({"models": {"m": {"effort": "most"}}}, "one of low, medium, high"),
        ({"models": {"m": {"max_tokens": -1}}}, "0 or more"),
        ({"models": {"m": {"context_size": 10, "max_tokens": 10}}}, "shorter than the context"),
        ({"models": {"m": {"top_p": 1}}}, "no setting named agents.mine.models.m.top_p"),
    ],
)
def test_a_mistake_is_named_and_a_key_is_neither_saved_nor_quoted(file, written, cause):
    with pytest.raises(RoostError, match=cause) as refusal:
        change_setting(file, "agents.mine", {"url": URL} | written)
    assert "SECRET" not in repr(refusal.value.problem) and not file.exists()


@pytest.mark.parametrize(
    "name", ["k", "AZURE_OPENAI_GPT4O_EASTUS2_API_KEY", "myOpenRouterKey", "LMSTUDIOLOCALSERVERAPIKEY"]
)
def test_an_ordinary_name_is_not_taken_for_a_key(name):
    assert AgentSettings(url=URL, key_env=name).key_env == name


def test_no_preset_takes_a_programs_id_or_sends_a_key_in_the_clear():
    known = endpoint_presets()
    assert len(known) == 7 and not known.keys() & {"codex", "claude", *presets()}
    assert all(each.url.startswith("https://") == bool(each.key_env) for each in known.values())
    assert not any(is_in_the_clear(each.url) for each in known.values())
    assert is_in_the_clear("http://models.invalid") and not is_in_the_clear("http://[::1]:9")
    assert preset_at("https://API.anthropic.com/").api is Api.ANTHROPIC
