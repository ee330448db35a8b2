"""Real agents take a plan through the Board to landed commits."""

from roost.model.agents import OWN_SERVER
from roost.model.decisions import Answer
from roost.model.operations.chatting import AnswerDecision
from roost.model.operations.system import ChangeSetting
from tests.support.agents.steps import Hold, Run, Say, Use
from tests.support.plans import SPEC
from tests.support.waiting import until
from tests.ui.board.planning import Planning

TASKS = {"1": ("Save a note", "save"), "2": ("List the notes", "listed"), "3": ("Count the notes", "count")}
REFUSAL = "is not done: 3 of 3 checks failed"
DONE = [Use(OWN_SERVER, "spec_done")]


def section(task, title, name):
    requires = f'requires = ["{int(task) - 1}"]\n' * (task != "1")
    return (
        f'[task.{task}]\ntitle = "{title}"\nstatus = "pending"\nwave = {task}\n{requires}'
        f'symbols = ["{name}"]\ntouches = ["{name}.py"]\nverify_cmd = "grep -q return {name}.py"\n'
    )


def writing(name):
    return [Run(f"echo 'def {name}(): return 1' > {name}.py; touch stray.txt")]


async def test_three_tasks_land_and_a_false_done_is_refused(repository, real_agent, desk, sandbox):
    model, before_writing, before_done = real_agent.model, Hold(), Hold()
    too_early = [DONE, [Say("Not yet.", before_writing), *writing("save")], [Say("Now.", before_done), *DONE]]
    for task, (title, name) in TASKS.items():
        work = too_early if task == "1" else [writing(name), DONE]
        model.script(*work, [Say("It is done.")], when=f"Work on task {task} {title}")
    spec = "".join(section(task, *rest) for task, rest in TASKS.items())
    board = await Planning.open(desk, spec)
    await desk.link.run(ChangeSetting("project_tools", True))

    def allow(chat):
        for decision in desk.link.decisions.values():
            if decision.id not in answered:
                answered.add(decision.id)
                desk.link.do(AnswerDecision(decision.id, Answer(True)))

    answered = set()
    desk.link.decisions_changed.connect(allow)

    await board.start_agent("1", "Worktree")
    await until(lambda: before_writing.reached)
    assert REFUSAL in model.requests[-1].text and '"done"' not in board.spec
    await desk.sees(REFUSAL)
    await board.shows("1", "In progress")
    before_writing.release()
    await desk.sees("save.py:1")  # the opened task follows the agent's work
    before_done.release()
    await board.shows("1", "Done · Not landed yet")
    await board.shows("1", "Outside its scope: stray.txt")
    await desk.click("Land…")
    await desk.click("Land")
    await desk.sees("Landed on main")
    await desk.click("Close")
    await board.shows("1", "Done · Landed")

    await desk.click("Run plan…")
    await desk.click("Run plan")
    await desk.sees("3 of 3 tasks are done.")
    await board.shows("3", "Done · Landed")
    for task, (_, name) in TASKS.items():
        tagged = sandbox.git("log", "main", "-F", f"--grep=[spec:notes/{task}]", "--format=", "--name-only")
        assert tagged.split() == [f"{name}.py", *["stray.txt"] * (task == "1")]
    assert (repository / SPEC).read_text() == spec.replace("pending", "done")
    await board.select("3")
    await desk.sees("[spec:notes/3]")
    await desk.photograph("board-landed")
