"""Saving, listing and testing model endpoints, with a real Secret Service."""

import os
from contextlib import closing
from dataclasses import replace

import pytest

from roost.model.errors import RoostError
from roost.model.operations.accounts import (
    BeginSignIn,
    CheckKeyring,
    ListEndpointModels,
    RemoveAgent,
    SaveEndpoint,
    TryModel,
)
from roost.model.operations.reading import ListChats
from roost.model.operations.system import ReadSettings
from tests.support.agents.completions_api import CompletionsServer
from tests.support.agents.real_builtin import KEY as VARIABLES_KEY
from tests.support.agents.real_builtin import call_for
from tests.support.agents.trial_answers import pass_trials
from tests.support.keys import KEY
from tests.support.traces import files_with

pytest_plugins = ["tests.support.secret_service"]


def in_keyring(builtin, **changes):
    return replace(builtin.settings, **{"key_env": "", "keyring": True, **changes})


async def test_a_draft_lists_and_tests_with_a_pasted_key_and_keeps_nothing(sandbox, any_builtin, roost):
    pass_trials(any_builtin.model)
    before, draft = sandbox.folders.settings.read_text(), in_keyring(any_builtin, model="typed-but-not-there")
    listed = await roost.run(ListEndpointModels("draft", draft, KEY))
    assert {each.id for each in listed} == {any_builtin.default, any_builtin.other}
    assert not any_builtin.model.requests
    assert "called a tool" in await roost.run(TryModel("draft", any_builtin.other, draft, KEY))
    signed = [any(KEY in value for value in each.headers.values()) for each in any_builtin.model.requests]
    assert signed == [True, True]
    assert sandbox.folders.settings.read_text() == before and not await roost.run(ListChats())
    assert not files_with(sandbox.root, KEY)


async def test_a_new_key_is_used_at_the_next_turn_of_an_open_chat(builtin, secrets, roost):
    assert await roost.run(CheckKeyring()) is None
    chat = None
    for key in ("first-key", KEY):
        await roost.run(SaveEndpoint("own", in_keyring(builtin), key))
        chat = (await roost.ended(await roost.ask("hello", builtin, chat=chat))).turn.chat
        assert builtin.model.requests[-1].headers["authorization"] == f"Bearer {key}"
    await roost.run(SaveEndpoint("own", in_keyring(builtin, model="deep")))
    assert list(secrets.entries().values()) == [KEY]
    await roost.run(SaveEndpoint("own", builtin.settings))
    assert secrets.entries() == {}


async def test_the_key_never_follows_the_address_to_another_host(sandbox, builtin, secrets, roost):
    await roost.run(SaveEndpoint("own", in_keyring(builtin), KEY))
    with closing(CompletionsServer(sandbox.project, call_for)) as other:
        moved = in_keyring(builtin, url=f"{other.url}/v1")
        with pytest.raises(RoostError, match=f"Give the key for {other.url}"):
            await roost.run(SaveEndpoint("own", moved))
        with pytest.raises(RoostError, match="has no key"):
            await roost.run(TryModel("own", draft=moved))
        text = sandbox.folders.settings.read_text()
        sandbox.folders.settings.write_text(text.replace(builtin.model.url, other.url))
        assert "has no key" in (await roost.ended(await roost.ask("hello", builtin))).turn.problem.message
        assert not other.requests
        sandbox.folders.settings.write_text(text)
        await roost.run(SaveEndpoint("own", moved, "another-key"))
        assert secrets.entries() == {f"Roost/own@{other.url}": "another-key"}


async def test_a_refused_save_leaves_no_key_behind(sandbox, builtin, secrets, roost):
    refused = {
        "is taken": ("codex", in_keyring(builtin), KEY),
        "is not an id": ("a.b", in_keyring(builtin), KEY),
        "default model": ("new", in_keyring(builtin, model=""), KEY),
        "line break": ("new", in_keyring(builtin), "two\nlines"),
        "only to an endpoint that keeps it": ("new", builtin.settings, KEY),
    }
    for cause, arguments in refused.items():
        with pytest.raises(RoostError, match=cause):
            await roost.run(SaveEndpoint(*arguments))
    # No draft's name fits beside a path this long, whoever runs the test.
    deep = sandbox.root
    while (room := os.pathconf(sandbox.root, "PC_PATH_MAX") - len(bytes(deep)) - 6) > 1:
        deep = sandbox.folder(deep / ("a" * min(room - 1, 200)))
    sandbox.folders.settings.symlink_to(sandbox.folders.settings.rename(deep / "s"))
    with pytest.raises(RoostError, match="cannot be saved"):
        await roost.run(SaveEndpoint("new", in_keyring(builtin), KEY))
    assert secrets.entries() == {} and list((await roost.run(ReadSettings())).agents) == ["own"]


async def test_an_endpoint_can_be_removed_while_its_keyring_is_locked(builtin, secrets, roost):
    await roost.run(SaveEndpoint("own", in_keyring(builtin), KEY))
    secrets.lock()
    with pytest.raises(
        RoostError, match=f"own was removed, but.* Delete own@{builtin.model.url} under Roost"
    ):
        await roost.run(RemoveAgent("own"))
    assert not (await roost.run(ReadSettings())).agents


@pytest.fixture
def short_key(sandbox):
    sandbox.environment["SHORT_KEY"] = "hunter2"


async def test_without_a_keyring_or_a_name_nothing_is_saved(sandbox, builtin, short_key, roost):
    assert "no keyring" in (await roost.run(CheckKeyring())).message
    with pytest.raises(RoostError, match="no keyring"):
        await roost.run(SaveEndpoint("new", in_keyring(builtin), KEY))
    with pytest.raises(RoostError, match="looks like a key"):  # as the shell makes of --key-env $SHORT_KEY
        await roost.run(SaveEndpoint("new", replace(builtin.settings, key_env="hunter2")))
    assert not files_with(sandbox.root, KEY, VARIABLES_KEY, "hunter2")
    with pytest.raises(RoostError, match="has no sign-in"):
        await roost.run(BeginSignIn("own"))
    with pytest.raises(RoostError, match="not a model endpoint"):
        await roost.run(TryModel("codex", "any"))
