"""Adding an agent by its own sign-in, and removing it. Roost never holds the credentials."""

import asyncio
import shlex

from roost.host.tasks import Tasks
from roost.model.agents import Agent, AgentStatus, Capability, Readiness, SignIn
from roost.model.errors import RoostError
from roost.model.operations.accounts import BeginSignIn, CancelSignIn, ConnectAgent, RemoveAgent
from roost.runtime.endpoints import drop_key
from roost.runtime.handlers import handles
from roost.runtime.parts import Parts
from roost.runtime.terminals import agent_command, run_in_terminal


class Accounts:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._in_browser: dict[str, asyncio.Task[None]] = {}  # by agent
        self._tasks = Tasks()

    async def close(self) -> None:
        await self._tasks.close()

    @handles
    async def _connect(self, connect: ConnectAgent) -> AgentStatus:
        status = await self._verified(connect.agent)
        await self._give_up(connect.agent)
        return self._parts.roster.status(status.info.id)

    @handles
    async def _begin(self, begin: BeginSignIn) -> AgentStatus:
        roster = self._parts.roster
        await self._parts.preferences.reload()
        await self._give_up(begin.agent)
        agent = roster[begin.agent]
        if Capability.BROWSER_SIGN_IN in agent.info.capabilities:
            await self._begin_in_browser(agent)
        else:
            await run_in_terminal(self._parts, await self._sign_in_commands(agent))
            roster.set_sign_in(begin.agent, SignIn())
        return roster.status(begin.agent)

    @handles
    async def _cancel(self, cancel: CancelSignIn) -> None:
        await self._give_up(cancel.agent)

    @handles
    async def _remove(self, remove: RemoveAgent) -> None:
        await self._parts.preferences.reload()
        await self._give_up(remove.agent)
        settings, table = self._parts.roster.program(remove.agent).settings, f"agents.{remove.agent}"
        if settings.is_added:
            await self._parts.preferences.change(table, None)
            await drop_key(self._parts, remove.agent, settings, f"{remove.agent} was removed")
        else:
            await self._parts.preferences.change(f"{table}.removed", True)

    async def _verified(self, agent_id: str) -> AgentStatus:
        roster = self._parts.roster
        await self._parts.preferences.reload()
        self._parts.launcher.forget_environment()
        if roster.program(agent_id).settings.removed:
            await self._parts.preferences.change(f"agents.{agent_id}.removed", None)
        roster.renew(agent_id)  # a process that is running keeps the sign-in that it began with
        status = await roster.examined(agent_id)
        if status.readiness is not Readiness.READY:
            assert status.problem
            raise RoostError.of(status.problem)
        return status

    async def _begin_in_browser(self, agent: Agent) -> None:
        """Returns once its address is known. A failure before that is raised, and a later one announced."""
        roster, agent_id = self._parts.roster, agent.info.id
        begun: asyncio.Future[None] = asyncio.get_running_loop().create_future()

        def on_address(address: str) -> None:
            roster.set_sign_in(agent_id, SignIn(address))
            begun.set_result(None)

        async def sign_in() -> None:
            try:
                await agent.sign_in(on_address)
                await self._verified(agent_id)
            except RoostError as error:
                if begun.done():
                    self._parts.journal.announce(error.problem)
                else:
                    begun.set_exception(error)
            finally:
                roster.set_sign_in(agent_id, None)

        task = self._in_browser[agent_id] = self._tasks.start(sign_in())
        await asyncio.wait([begun, task], return_when=asyncio.FIRST_COMPLETED)
        if begun.done():
            begun.result()

    async def _sign_in_commands(self, agent: Agent) -> list[list[str]]:
        info, program = agent.info, self._parts.roster.program(agent.info.id)
        if program.settings.url:
            raise RoostError(f"{info.name} has no sign-in. Set its key in Settings.")
        if program.is_elsewhere or not info.sign_in_command:
            where = "where it runs" if program.is_elsewhere else "with its own program"
            raise RoostError(f"Roost cannot begin {info.name}'s sign-in. Sign in {where}, then check again.")
        if Capability.TERMINAL in info.capabilities:
            command = [await program.locate(), *agent.terminal_arguments(None, "login")]
        else:
            command = shlex.split(info.sign_in_command)
        return agent_command(program, command, without=info.key_variables)

    async def _give_up(self, agent_id: str) -> None:
        if task := self._in_browser.pop(self._parts.roster[agent_id].info.id, None):
            task.cancel()
            await asyncio.wait([task])
        self._parts.roster.set_sign_in(agent_id, None)
