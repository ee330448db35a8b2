"""The real Codex and Claude Code at once, in two worktrees, with a coordinator, through the real widgets."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from tests.support.agents.steps import Hold, Run, Say
from tests.support.waiting import until


async def add_task(desk, prompt, agent):
    await desk.click("New task")
    await desk.fill("Prompt", prompt)
    await desk.pick("Agent and model", f"{agent.name}'s default")


async def confirm(desk, title):
    await desk.click("Add task")
    await until(lambda: not QApplication.activeModalWidget())
    return next(chat.id for chat in desk.link.chats.values() if chat.title.startswith(title))


async def test_two_real_agents_work_at_once_and_a_coordinator_sums_up(
    sandbox, repository, codex, claude, desk
):
    work = {"Paginate the orders": (codex, "pages", Hold()), "Fix the rounding": (claude, "cents", Hold())}
    await desk.open()
    await desk.click("Processes")
    chats, parents = desk.link.chats, []
    for title, (agent, file, hold) in work.items():
        agent.model.script([Say("On it.", hold), Run(f"touch {file}")], [Say(f"I made {file}.")])
        await add_task(desk, title, agent)
        parents.append(await confirm(desk, title))
    await until(lambda: all(hold.reached for _, _, hold in work.values()))

    claude.model.script([Say("Both are done.")], when="I made pages.")
    await add_task(desk, "Sum up", claude)
    await desk.click("Read-only")
    await desk.click("Add a chat")
    await desk.choose_in_menu("All 2 unfinished chats")
    await desk.photograph("parallel-task")
    coordinator = await confirm(desk, "Sum up")
    assert [chats[each].status for each in (*parents, coordinator)] == ["running", "running", "queued"]
    await desk.sees("2 running · 1 queued")
    await desk.photograph("parallel")

    for title, (_, file, hold) in work.items():
        hold.release()
        await desk.choose(title)
        await desk.click("Allow")
        await desk.reads(f"I made {file}.")
        await desk.settles()
        assert sandbox.git("diff", "--name-only", "main", desk.chat.branch) == f"{file}\n"
        assert Path(desk.chat.folder).is_relative_to(sandbox.folders.data)
    await desk.choose("Sum up")
    await desk.reads("Both are done.")
    await desk.photograph("coordinator-done")
    assert "I made cents." in claude.model.requests[-1].prompts
    assert [chats[each].branch for each in parents] == ["feature/paginate-orders", "fix/rounding"]
    assert sandbox.git("status", "--porcelain") == ""
