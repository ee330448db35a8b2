"""Files of tasks, scorecards made up for a test, and a run followed to its end."""

import time
from dataclasses import replace

import msgspec
import tomlkit

from roost.model.chats import RequestClass
from roost.model.operations.reading import ListChats
from roost.model.operations.scoring import PlanScorecard, ReadScorecard, RunScorecard
from roost.model.scorecard import FORMAT, InputType, Score, Scorecard
from tests.support.waiting import until

DAY = 86_400
STAND_IN = "claude/default"  # the scripted process's only model
SCORE = Score("claude", "default", RequestClass.SHORT, 5, 4, 2.5, 1050, 0.0125, (InputType.TEXT,))


def card_of(*scores, **changes):
    now = time.time()
    return replace(Scorecard(FORMAT, now - DAY, now + 30 * DAY, scores or (SCORE,)), **changes)


def saved(card, file):
    file.write_bytes(msgspec.json.encode(card))
    return str(file)


def task(prompt, check="true", kind="short", **more):
    return {"prompt": prompt, "class": kind, "check": check, **more}


def tasks_file(sandbox, *tasks, models=(STAND_IN,), **top):
    file = sandbox.folder("tasks") / "tasks.toml"
    file.write_text(tomlkit.dumps({"models": list(models), **top, "tasks": list(tasks)}))
    return str(file)


async def begin(run, sandbox, file, **options):
    plan = await run(PlanScorecard(file, str(sandbox.project), **options))
    return await run(RunScorecard(file, plan.folder, plan.key, **options))


async def ending(run):
    async def state():
        return not (now := await run(ReadScorecard())).run.is_running and now

    return await until(state, 120)


async def trial_chat(run, status="running", count=1):
    async def found():
        chats = [chat for chat in await run(ListChats()) if chat.title.startswith("Trial")]
        fitting = [chat for chat in chats if chat.status == status and (chat.bookmark or status == "queued")]
        return len(chats) >= count and fitting

    return (await until(found))[0]


def traces(sandbox):
    """Whatever a trial could leave in the repository or the data folder."""
    data = sandbox.folders.data
    return (
        sandbox.git("for-each-ref"),
        sandbox.git("worktree", "list", "--porcelain"),
        sandbox.git("status", "--porcelain", "--ignored"),
        sorted([*data.glob("worktrees/*/*"), *data.glob("scorecards/trials/*")]),
    )
