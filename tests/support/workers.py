"""An owner of workers, in the test's own process."""

from roost.model.chats import new_id
from roost.model.errors import RoostError
from roost.model.operations.delegating import (
    CancelWorker,
    ListWorkers,
    ReadWorker,
    ResumeWorker,
    SendToWorker,
    SpawnWorker,
    WaitForWorkers,
)
from roost.model.operations.system import ChangeSetting
from tests.support.agents.scripted import play, say, wait_for
from tests.support.waiting import until


class Owner:
    """An outside client by default. With `caller`, a chat of Roost's."""

    def __init__(self, roost, owner_id="me", caller=None):
        self.roost, self.id = roost, owner_id
        self.place = {"caller": caller} if caller else {"workspace_root": str(roost.sandbox.project)}

    async def call(self, operation, *arguments, **options):
        owned = {"owner_id": self.id} if "owner_id" in operation.__dataclass_fields__ else {}
        return await self.roost.run(operation(*arguments, **{**self.place, **owned, **options}))

    async def allow(self, *settings):
        for name in settings:
            await self.roost.run(ChangeSetting(f"worker_{name}", True))
        return self

    async def spawn(self, task="Look", request=None, **options):
        return await self.call(SpawnWorker, request or new_id(), task, **options)

    async def at_work(self, name="job", **options):
        """A scripted worker that says "begun", and "NAME done" once its gate is there."""
        worker = await self.spawn(self.gated(name), **options)
        return await self.reaches(worker, lambda view: "begun" in view.output)

    def gated(self, name):
        return f"{name} {play(say('begun'), wait_for(self.gate(name)), say(f'{name} done'))}"

    def gate(self, name="job"):
        return self.roost.sandbox.folder("gates") / name

    async def send(self, worker, message, request=None):
        return await self.call(SendToWorker, worker.id, request or new_id(), message)

    async def resume(self, worker, request=None, **options):
        return await self.call(ResumeWorker, worker.id, request or new_id(), **options)

    async def cancel(self, worker):
        return await self.call(CancelWorker, worker.id)

    async def read(self, worker, **options):
        return await self.call(ReadWorker, worker.id, **options)

    async def stopped(self, worker):
        (view,) = (await self.call(WaitForWorkers, (worker.id,), 25_000)).workers
        assert not view.busy, view
        return view

    async def reaches(self, worker, condition):
        async def is_so():
            return condition(view := await self.read(worker)) and view

        return await until(is_so)

    async def ids(self):
        return [each.id for each in (await self.call(ListWorkers, owner_id=None)).workers]


def states(view):
    return [turn.state for turn in view.turns]


async def code_of(call):
    try:
        await call
    except RoostError as error:
        return error.problem.code
    return None
