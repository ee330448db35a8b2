"""A small plan in the sandbox's project."""

from types import SimpleNamespace

from roost.model.operations.planning import ByHolder, ReadBoard
from roost.model.operations.system import TrustProject
from roost.model.plans import USER
from tests.support.tasks import Job, commit
from tests.support.waiting import until

SPEC = "spec/notes/spec.kvx"
NOTES = """[req.1]
title = "Keep notes"
ac_1  = "A saved note survives a restart."
[task.1]                  # only a heading
title = "Storage"
[task.1.1]
title      = "Save a note"
status     = "pending"    # by Roost
wave       = 0
reqs       = ["1.1"]
symbols    = ["save_note"]
touches    = ["notes/*.py"]
verify_cmd = "grep -q saved notes/store.py"
do_1       = "Write it to a file."
[task.1.2]
title    = "List notes"
wave     = 1
requires = ["1.1"]
touches  = ["listing.txt"]
[task.1.10]
title   = "Name the notes"
wave    = 0
touches = ["notes"]
[task.2]
title   = "Write the manual"
wave    = 0
touches = ["manual.md"]
"""
SAVING = {"notes/store.py": "def save_note():\n    return 'saved'\n"}


def workflow(mode):
    return (
        f'[meta]\nactive_feature = "notes"\n[mode]\nname = "{mode}"\n[hard_rules]\nfakes = "Fake no test."\n'
    )


class Planner:
    """The user by default. With `name`, an outside agent; with `caller`, a chat."""

    def __init__(self, roost, name=USER, caller=None):
        self.roost, self.name, self.project = roost, name, roost.sandbox.project
        self.place = {"caller": caller} if caller else {"workspace_root": str(self.project)}

    async def write(self, mode="standard", spec=NOTES):
        commit(self.roost.sandbox, {"spec/workflow.kvx": workflow(mode), SPEC: spec})
        await self.roost.run(TrustProject(str(self.project)))
        return self

    def edit(self, old, new):
        text = (self.project / SPEC).read_text()
        assert old in text
        (self.project / SPEC).write_text(text.replace(old, new, 1))

    async def __call__(self, operation, *arguments, **options):
        if "folder" in operation.__dataclass_fields__:
            return await self.roost.run(operation(str(self.project), *arguments, **options))
        named = {"agent": self.name} if issubclass(operation, ByHolder) else {}
        return await self.roost.run(operation(*arguments, **{**self.place, **named, **options}))

    async def status(self, task):
        return (await self(ReadBoard)).plan.task(task).status

    async def reaches(self, condition):
        async def is_so():
            return condition(board := await self(ReadBoard)) and board

        return await until(is_so)


async def job_of(user, task):
    """Its gate is named after the task."""
    board = await user.reaches(lambda board: task in board.chats)
    turn = SimpleNamespace(chat=board.chats[task])
    return Job(user.roost, turn, user.roost.sandbox.folder("gates") / task)
