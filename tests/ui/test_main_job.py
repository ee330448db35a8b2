"""Roost's main job, with the real Codex and Claude Code, through the real widgets."""

import pytest

from roost.host import processes
from roost.model.operations.system import Show
from tests.support.agents.steps import Hold, Run, Say, Think, Write
from tests.support.waiting import until


@pytest.mark.essential
async def test_open_ask_approve_deny_stop_quit_and_carry_on(sandbox, real_agent, desk):
    sandbox.git("init", "-q", "-b", "main")
    model, midway = real_agent.model, Hold()
    await desk.launch()
    await desk.has_started()
    await desk.sees("Ready")
    await desk.photograph("welcome")
    await desk.click("Open a project")
    await desk.choose_file(sandbox.project)
    await desk.sees("Trust “мой проект”?")
    await desk.photograph("trust")
    await desk.click("Trust and open")
    await desk.sees("What shall we do in мой проект?")
    await desk.photograph("empty")

    model.script([Think("A file, then."), Say("First half, ", midway, "second half."), Run("touch allowed")])
    model.script([Say("It is there.")])
    await desk.send("Remember the word heron")
    await desk.reads("First half,")
    assert "second half" not in desk.transcript()
    midway.release()
    await desk.sees("Run a command?")
    assert "in мой проект, on main" in desk.text()
    assert not (sandbox.project / "allowed").exists()
    await until(lambda: desk.button("Allow"))
    await desk.photograph("approval")
    await desk.click("Allow")
    await desk.reads("It is there.")
    assert (sandbox.project / "allowed").exists()
    await desk.settles(turns=1)

    model.script([Write("denied.txt", "a secret\n")], [Say("Left alone.")])
    await desk.send("Write another")
    await desk.sees("+a secret")
    assert "denied.txt (new)" in desk.text()
    await desk.click("Technical details")
    await desk.click("Add a reason")
    desk.type("not in this repository")
    await until(lambda: desk.button("Allow"))
    await desk.photograph("diff")
    desk.press("Return")
    await desk.settles(turns=2)
    assert not (sandbox.project / "denied.txt").exists()
    assert "not in this repository" in model.requests[-1].text

    def sleepers():
        return [each for each in processes.marked({"ROOST_CHAT": desk.chat.id}) if each.name() == "sleep"]

    model.script([Say("Waiting a while."), Run("touch began && sleep 600")])
    await desk.send("Take your time")
    await desk.click("Allow")
    await until(sleepers)
    await desk.click("Stop")
    await desk.settles("interrupted")
    assert not sleepers()

    desk.type("an unsent thought")
    await desk.restart()
    await desk.reads("Waiting a while.")
    await until(lambda: desk.draft == "an unsent thought")
    model.script([Say("Carrying on.")])
    desk.press("Return")
    await desk.reads("Carrying on.")
    for earlier in ("Remember the word heron", "It is there.", "Take your time", "an unsent thought"):
        assert earlier in model.requests[-1].text
    await desk.settles(turns=4)
    await desk.photograph("resumed")


async def test_both_agents_work_at_once_in_two_projects(sandbox, codex, claude, desk):
    holds = {agent: Hold() for agent in (codex, claude)}
    other = sandbox.folder("other")
    await desk.open()
    for agent, hold in holds.items():
        agent.model.script([Say(f"{agent.name} began", hold, " and ended")])
        await desk.click("Auto")
        await desk.choose_in_menu(f"{agent.name}'s default")
        await until(lambda agent=agent: desk.button(agent.name))
        await desk.send(f"Hello {agent.id}")
        await desk.reads(f"{agent.name} began")
        if agent is codex:
            await desk.window.present(Show(folder=str(other)))
            await desk.click("Trust and open")
            await desk.sees("What shall we do in other?")
    for hold in holds.values():
        hold.release()
    await desk.reads("Claude Code began and ended")
    await desk.choose("Hello codex")
    await desk.reads("Codex began and ended")
