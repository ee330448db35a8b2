"""The offer to run an agent in a project's Dev Container."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial

from roost.model.agents import AgentStatus
from roost.model.chats import Choice, folder_name
from roost.model.errors import RoostError
from roost.model.operations.system import FindDevContainer, ListAgents, ReadSettings
from roost.model.settings import NO_AGENT_SETTINGS, AgentSettings
from roost.ui.open_chat import OpenChat
from roost.ui.settings.forms import edit_agent
from roost.ui.widgets.button import Button
from roost.ui.widgets.entry import Entry
from roost.ui.widgets.picker import Picker


class DevContainerOffer(Button):
    def __init__(self, current: OpenChat, picker: Picker) -> None:
        super().__init__(
            "Run an agent in this project's Dev Container…", style="quiet", icon="container", tone="link"
        )
        self._current, self._link, self._picker = current, current.link, picker
        self._looking = self._link.latest()
        self.hide()
        self.clicked.connect(lambda: self._link.do(self._pick_agent()))
        current.switched.connect(lambda: self._looking.start(self._look()))

    async def _look(self) -> None:
        self.hide()
        if not self._current.id:
            with suppress(RoostError):  # a vanished folder is reported when a prompt needs it
                self.setVisible(await self._link.run(FindDevContainer(self._current.folder)) is not None)

    async def _pick_agent(self) -> None:
        if not (container := await self._link.run(FindDevContainer(self._current.folder))):
            raise RoostError("This project no longer has a Dev Container.")
        settings = await self._link.run(ReadSettings())
        entries = []
        for agent in await self._link.run(ListAgents(with_absent=True)):
            own = settings.agents.get(agent.info.id, NO_AGENT_SETTINGS)
            if not own.like and not own.prefix:
                inside = replace(
                    container, acp=own.acp, like="" if own.acp else agent.info.id, never_asks=own.never_asks
                )
                entries.append(Entry(agent.info.name, partial(self._add, agent, inside), icon="bot"))
        self._picker.pick("Which agent is installed in the container?", entries)

    def _add(self, agent: AgentStatus, inside: AgentSettings) -> None:
        async def add() -> None:
            project = folder_name(self._current.project)
            new_id = re.sub("[^a-z0-9_]+", "-", f"{agent.info.id}-in-{project}".lower())[:40].strip("-")
            named = replace(inside, name=f"{agent.info.name} in {project}")
            if added := await edit_agent(self, self._link, new_id, named, is_new=True):
                self._current.choose(Choice(added))

        self._link.do(add())
