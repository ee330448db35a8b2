"""Model endpoints through the window. A preset's own address is replaced before anything is asked."""

import pytest
from PySide6.QtWidgets import QLineEdit

from roost.host.settings_file import read_settings
from roost.model.operations.system import ChangeSetting
from roost.model.settings import AgentSettings, ModelOptions
from roost.ui.accounts.card import _AgentCard
from roost.ui.widgets.notice import Notice
from tests.support.agents.steps import Fail, Hold, Say
from tests.support.agents.trial_answers import pass_trials
from tests.support.keys import KEY
from tests.support.traces import files_with
from tests.support.waiting import until

pytest_plugins = ["tests.support.secret_service"]


def saved(sandbox):
    return read_settings(sandbox.folders.settings).agents


def typed(desk):
    return {each.accessibleName(): each.text() for each in desk.visible(QLineEdit)}


def card_text(desk):
    card = next(each for each in desk.visible(_AgentCard) if each.is_endpoint)
    return "\n".join(
        each.text() for each in desk.visible() if card.isAncestorOf(each) and hasattr(each, "text")
    )


@pytest.mark.slow
async def test_a_newcomer_with_only_a_key_adds_tests_uses_and_removes_an_endpoint(
    sandbox, builtin, secrets, desk
):
    sandbox.folders.settings.unlink()
    many = [{"id": f"maker-{n % 9}/Model-{n}.5", "name": f"Model {n}"} for n in range(600)]
    builtin.model.pages["/models"] = {"data": many}
    pass_trials(builtin.model)
    await desk.open()
    await desk.sees("No agent is ready yet")
    await desk.photograph("endpoint-welcome")
    await desk.click("Add a model endpoint")
    await desk.fill("Key", "meant-for-the-first-provider")
    await desk.pick("Provider", "OpenRouter")
    assert (typed(desk)["Address"], typed(desk)["Key"]) == ("https://openrouter.ai/api/v1", "")
    await desk.photograph("endpoint-form")
    await desk.fill("Address", builtin.settings.url)
    await desk.click("List models")
    await desk.sees(f"Paste the key for {builtin.model.url}")
    assert KEY not in (await desk.fill("Key", KEY)).displayText()
    await desk.click("List models")
    await desk.sees("maker-5/Model-599.5")
    await desk.photograph("endpoint-models")
    desk.type("model-417")
    desk.press("Return")
    await until(lambda: typed(desk).get("Default model") == "maker-3/Model-417.5")
    await desk.click("Test")
    await desk.sees("called a tool and read its result")
    await desk.photograph("endpoint-tested")
    assert not saved(sandbox) and not secrets.entries()
    await desk.click("Save")
    await desk.sees("Not checked yet")
    await desk.photograph("endpoint-welcome-added")
    own = AgentSettings("OpenRouter", url=builtin.settings.url, model="maker-3/Model-417.5", keyring=True)
    assert saved(sandbox) == {"openrouter": own}
    builtin.model.script([Say("Hello from the endpoint.")])
    await desk.click("Start a chat")
    await desk.send("hello")
    await desk.reads("Hello from the endpoint.")
    last = builtin.model.requests[-1]
    assert (last.model, last.headers["authorization"]) == (own.model, f"Bearer {KEY}")
    assert not files_with(sandbox.root, KEY)
    await desk.click("Settings")
    await desk.click("Edit: OpenRouter")
    await desk.fill("Address", "http://models.invalid/v1")
    await desk.sees(f"travels unencrypted. Saving deletes the key that is stored for {builtin.model.url}")
    await desk.click("Save")
    await desk.sees("Paste the key for http://models.invalid")
    await desk.photograph("endpoint-moved")
    await desk.click("Cancel")
    await desk.closes_its_dialog()
    await desk.click("Remove: OpenRouter")
    await desk.sees("So is its key")
    await desk.click("Remove")
    await until(lambda: not saved(sandbox) and not secrets.entries())


@pytest.mark.parametrize("appearance", ["dark", "light"])
async def test_without_a_keyring_a_variable_is_offered_and_each_model_keeps_its_options(
    sandbox, builtin, desk, appearance
):
    await desk.open()
    await desk.link.run(ChangeSetting("appearance", appearance))
    desk.window.resize(720, 600)
    await desk.click("Settings")
    await desk.click("Add a model endpoint")
    await desk.sees("This computer has no keyring")
    assert typed(desk)["Key variable"] == "OPENAI_API_KEY" and not desk.button("In the keyring")
    await desk.photograph(f"endpoint-no-keyring-{appearance}")
    await desk.fill("Address", builtin.settings.url)
    await desk.fill("Key variable", KEY)
    await desk.fill("Default model", "Qwen2.5:7B")
    await desk.click("Save")
    await desk.sees("That looks like a key")
    await desk.fill("Key variable", "OWN_KEY")
    await desk.click("Model options")
    await desk.fill("Temperature", "warm")
    await desk.click("High")
    await desk.click("Options of")
    desk.type("other/model")
    desk.press("Return")
    await until(lambda: typed(desk)["Temperature"] == "")
    await desk.fill("Context size", "8192")
    await desk.click("It takes only text")
    await desk.click("Save")
    await desk.sees("For Qwen2.5:7B, temperature must be a number")
    await desk.photograph(f"endpoint-options-{appearance}")
    await desk.fill("Temperature", "0")
    desk.press("Return")
    await desk.closes_its_dialog()
    options = {
        "Qwen2.5:7B": ModelOptions(temperature=0, effort="high"),
        "other/model": ModelOptions(8192, no_images=True),
    }
    assert (saved(sandbox)["openai"].models, saved(sandbox)["openai"].key_env) == (options, "OWN_KEY")
    before = saved(sandbox)
    await desk.click("Edit: OpenAI")
    await desk.click("Save")
    await desk.closes_its_dialog()
    assert saved(sandbox) == before
    await desk.photograph(f"endpoint-settings-{appearance}")
    await desk.click("Add a model endpoint")
    await until(lambda: typed(desk).get("Id") == "openai-2")
    await desk.click("Cancel")


async def test_a_test_of_other_settings_is_dropped_and_a_closed_form_waits_for_none(builtin, desk):
    builtin.model.script([Say("I use no tools.")], [held := Hold()], [last := Hold()])
    await desk.open()
    await desk.click("Settings")
    await desk.click("Edit: Own key")
    await desk.click("Test")
    await desk.sees("did not call the test's tool")
    await desk.click("Test")
    await until(lambda: held.reached)
    await desk.sees("Testing swift…")
    await desk.fill("Default model", "deep")
    assert not desk.visible(Notice)
    await desk.click("Test")
    await until(lambda: last.reached)
    assert builtin.model.requests[-1].model == "deep"
    await desk.click("Cancel")
    await desk.closes_its_dialog()


@pytest.mark.parametrize(("appearance", "width"), [("dark", 1280), ("light", 720)])
async def test_its_card_checks_and_tests_and_never_advises_installing(builtin, desk, appearance, width):
    pass_trials(builtin.model)
    await desk.open()
    await desk.link.run(ChangeSetting("appearance", appearance))
    desk.window.resize(width, 800)
    await desk.click("Agents")
    await desk.click("Check: Own key")
    await desk.sees("2 models")
    await desk.click("Test: Own key")
    await desk.sees("swift called a tool")
    assert all(each in card_text(desk) for each in ("Ready", builtin.settings.url, "in $OWN_KEY", "API key"))
    desk.button("Add an ACP agent")  # scrolls to it
    await desk.photograph(f"endpoint-card-{appearance}")
    await desk.click("Edit…: Own key")
    await desk.fill("Key variable", "UNSET_KEY")
    await desk.click("Save")
    await desk.closes_its_dialog()
    await desk.loses("swift called a tool")
    await desk.click("Check: Own key")
    await desk.sees("UNSET_KEY, which holds its key, is not set")
    await desk.photograph(f"endpoint-card-broken-{appearance}")
    assert "install" not in card_text(desk).lower() and "sign" not in card_text(desk).lower()


@pytest.mark.slow
async def test_a_refused_key_is_replaced_from_the_banner_and_the_chat_goes_on(builtin, secrets, desk):
    builtin.model.script([Fail(401)], [Say("That key works.")])
    await desk.open()
    await desk.send("hello")
    await desk.sees("the key of Own key is missing or was refused")
    await desk.sees("This chat stopped for want of a working key for Own key.")
    await desk.photograph("endpoint-banner")
    await desk.click("Set its key…")
    await desk.click("In the keyring")
    await desk.fill("Key", KEY)
    await desk.click("Save")
    await desk.closes_its_dialog()
    await desk.click("Go on with it")
    await desk.reads("That key works.")
    assert builtin.model.requests[-1].headers["authorization"] == f"Bearer {KEY}"
