"""What a worker can run on, and what it can do there."""

from dataclasses import replace

import roost
from roost.model import limits
from roost.model.agents import AgentStatus, Offer, Readiness
from roost.model.chats import AUTOMATIC, Choice
from roost.model.errors import Code, RoostError
from roost.model.operations.delegating import CheckHealth, ListModels
from roost.model.worker_views import Health, WorkerModel, WorkerModels
from roost.model.workers import Permission
from roost.runtime.handlers import handles
from roost.runtime.roster import Roster
from roost.runtime.routing import readiness
from roost.runtime.workers.scope import Scope, Scopes

_READING = ("read_file", "list_files", "search_files")
_WRITING = ("write_file", "patch_file", "rename_file", "delete_file", "create_directory")


class Catalog:
    def __init__(self, roster: Roster, scopes: Scopes) -> None:
        self._roster = roster
        self._scopes = scopes

    async def choice(self, name: str) -> Choice:
        """`ID` or `ID/MODEL`. A model's own name may have further slashes."""
        if not name:
            return AUTOMATIC
        agent_id, _, model = name.strip().partition("/")
        agent_id = agent_id.lower()
        if self._roster.has(agent_id):
            await self._hear([self._roster.status(agent_id)], fully=bool(model))
        if not self._roster.has(agent_id) or not (agent := self._roster.status(agent_id)).is_offered:
            raise _unknown(f"There is no agent {agent_id}.")
        if not agent.asks_permission:
            raise _unknown(f"{agent.info.name} never asks permission, so it cannot be a worker.")
        if agent.problem and not agent.is_usable:
            raise RoostError.of(replace(agent.problem, code=Code.UNAVAILABLE))
        offer = agent.model(model) if model else None
        if model and not offer and _offers(agent):
            raise _unknown(f"{agent.info.name} has no model {model}.")
        return Choice(agent_id, offer.id if offer else model or None)

    @handles
    async def _health(self, call: CheckHealth) -> Health:
        scope = await self._scopes.of(call)
        agents = tuple(each for each in await self._models(scope, fully=False) if "/" not in each.id)
        may_write = not scope.why_no_writing
        tools = (
            _READING + _WRITING * may_write + ("run_command",) * (may_write and scope.settings.worker_shell)
        )
        return Health(
            ready=bool(agents) and scope.depth <= limits.WORKER_DEPTH,
            workspace_root=scope.root,
            tools=tools,
            permissions=tuple(Permission) if may_write else (Permission.READ_ONLY,),
            owner_id=scope.owner(None) or None,
            models=agents,
            version=roost.__version__,
        )

    @handles
    async def _list(self, call: ListModels) -> WorkerModels:
        return WorkerModels(await self._models(await self._scopes.of(call), fully=True))

    async def _models(self, scope: Scope, *, fully: bool) -> tuple[WorkerModel, ...]:
        await self._hear(self._statuses(), fully=fully)
        found, default = [], scope.settings.worker_model.casefold()
        for agent in self._statuses():
            if agent.is_usable and agent.asks_permission and agent.can_see(scope.root):
                info = agent.info
                names = {f"{info.id}/{each.id}": f"{info.name}: {each.name}" for each in _offers(agent)}
                found += [
                    WorkerModel(each, name, agent.billing, each.casefold() == default)
                    for each, name in ({info.id: info.name} | names).items()
                ]
        return tuple(found)

    def _statuses(self) -> list[AgentStatus]:
        return [self._roster.status(agent.info.id) for agent in self._roster]

    async def _hear(self, agents: list[AgentStatus], *, fully: bool) -> None:
        """Those that were not ready are asked again; one that is slow to start, only `fully`."""
        roster, ids = self._roster, [each.info.id for each in agents]
        await readiness.hear(
            [roster.check(each.info.id, fully=False) for each in agents if not each.is_usable]
        )
        found = [
            each for each in self._statuses() if each.info.id in ids and each.readiness is Readiness.FOUND
        ]
        await readiness.hear([roster.check(each.info.id, fully=True) for each in found if fully])


def _offers(agent: AgentStatus) -> list[Offer]:
    return [each for each in agent.probe.models if each.is_available] if agent.probe else []


def _unknown(cause: str) -> RoostError:
    return RoostError(f"{cause} subagent_models lists what there is.", code=Code.UNKNOWN_MODEL)
