from roost.model.permissions import Level
from tests.support.agents.scripted import ask_commands, play
from tests.support.agents.steps import Run, Say, Write
from tests.support.waiting import until


def project(desk):
    return desk.link.projects[str(desk.sandbox.project)]


async def test_a_rule_is_made_from_a_card_and_revoked_in_settings(scripted_claude, desk):
    await desk.open()
    await desk.send(play(ask_commands(3)))
    await desk.click("Always in this project")
    await desk.choose_in_menu("Exactly echo 0")
    await desk.sees("1 of 2 waiting")
    await desk.photograph("rule-card")
    await desk.click("Always in this project")
    await desk.choose_in_menu("echo ...")
    await desk.reads("Allowed 3 of 3.")
    await desk.click("Settings")
    await desk.click("Revoke: echo ...")
    await until(lambda: [rule.text for rule in project(desk).rules] == ["echo 0"])
    await desk.loses("echo ...")


async def test_an_edits_card_offers_the_level_that_accepts_edits(sandbox, claude, desk):
    claude.model.script([Write("a.py", "a")], [Write("b.py", "b")], [Write(".envrc", "c")], [Say("Done.")])
    await desk.open()
    await desk.send("Write them")
    await desk.click("Always in this project")
    await desk.choose_in_menu("Edits inside the chat's folder")
    await until(lambda: [each for each in desk.link.decisions.values() if ".envrc" in each.title])
    await until(lambda: desk.button("Allow"))
    assert project(desk).level is Level.EDITS and not desk.button("Always in this project")
    assert [(sandbox.project / name).read_text() for name in ("a.py", "b.py")] == ["a", "b"]


async def test_a_long_chain_gets_no_rule_and_says_how_much_is_out_of_view(claude, desk):
    claude.model.script([Run("\n".join(f"touch {number}" for number in range(30)))], [Say("Done.")])
    await desk.open()
    await desk.send("Touch them")
    await desk.sees("Scroll to read all 30 lines.")
    await until(lambda: desk.button("Allow"))
    await desk.photograph("long-command")
    assert not desk.button("Always in this project")


async def test_settings_set_the_level_and_add_a_rule_or_say_why_not(scripted_claude, desk):
    await desk.open()
    await desk.click("Settings")
    await desk.click("Accept edits")
    await desk.sees("Edits inside the chat's folder are accepted unasked.")
    await desk.click("Accept edits")
    assert project(desk).level is Level.EDITS and desk.button("Accept edits").isChecked()
    name = f"New rule for {project(desk).name}"
    field = await desk.fill(name, "pytest ...")
    desk.press("Return")
    await until(lambda: desk.button("Revoke: pytest ...") and not field.text())
    await desk.fill(name, "make && rm x")
    await desk.click("Add rule")
    await desk.sees("A rule is one simple command")
    await desk.photograph("permissions")
    assert field.text() == "make && rm x" and [rule.is_prefix for rule in project(desk).rules] == [True]
