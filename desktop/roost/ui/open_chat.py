"""Which chat the chat page shows: a stored one, or a project's new chat that has no prompt yet."""

from PySide6.QtCore import QObject, Signal

from roost.model.agents import AgentStatus, Offer, Readiness
from roost.model.chats import AUTOMATIC, Access, Chat, Choice
from roost.model.errors import RoostError
from roost.model.operations.chatting import Choose, UpdateChat
from roost.model.operations.parallel import ProposeWorktree
from roost.model.operations.system import CheckAgents
from roost.model.operations.writing import new_chat_draft
from roost.ui.link import Link

QUICK_DRAFT = "quick-ask"


class OpenChat(QObject):
    switched = Signal()
    privacy_changed = Signal()  # of the new chat, whose `key` changes with it
    changed = Signal()  # after `switched`, and whenever the chat, its project or an agent changes

    def __init__(self, link: Link, *, is_quick: bool = False) -> None:
        super().__init__()
        self.link = link
        self.is_quick = is_quick  # its new chats are read-only, and all its chats share one draft
        self.id: str | None = None
        self.project = ""
        self.folder = ""
        self._new_is_read_only = is_quick
        self._new_wants_worktree = False
        # It outlasts a look at another chat, as the draft does, which would otherwise be out of sight.
        self._private_drafts: set[str] = set()
        link.chat_changed.connect(self._on_chat_changed)
        link.projects_changed.connect(self.changed)
        link.agents_changed.connect(self.changed)

    @property
    def chat(self) -> Chat | None:
        return self.link.chats.get(self.id or "")

    @property
    def key(self) -> str:
        if self.id and not self.is_quick:
            return self.id
        return new_chat_draft(self._new_draft, is_private=self.is_private)

    @property
    def is_private(self) -> bool:
        return self.chat.is_private if self.chat else self._new_draft in self._private_drafts

    @property
    def is_worker(self) -> bool:
        return bool(self.chat and self.chat.worker)

    @property
    def is_working(self) -> bool:
        return bool(self.chat and self.chat.status.is_open)

    @property
    def is_read_only(self) -> bool:
        return self.chat.access is Access.READ_ONLY if self.chat else self._new_is_read_only

    @property
    def may_ask_for_worktree(self) -> bool:
        return not (self.id or self.is_read_only or self.is_private)

    @property
    def wants_worktree(self) -> bool:
        return self.may_ask_for_worktree and self._new_wants_worktree

    @property
    def is_under_way(self) -> bool:
        """The agent that answers next already has the conversation."""
        return bool(self.chat and self.chat.bookmark and self.chat.agent == self.chat.next_agent)

    @property
    def choice(self) -> Choice:
        owner = self.chat or self.link.projects.get(self.project)
        return owner.choice if owner else AUTOMATIC

    @property
    def next_agent(self) -> str | None:
        return self.chat.next_agent if self.chat else self.choice.agent

    @property
    def agent(self) -> AgentStatus | None:
        """The one that will answer, if that is known. Auto may yet find a reason to move."""
        if self.next_agent:
            return self.link.agents.get(self.next_agent)
        agents = self.link.agents.values()
        ready = [
            each
            for each in agents
            if each.is_usable and each.suits_auto(self.folder, is_private=self.is_private)
        ]
        return ready[0] if len(ready) == 1 else None

    @property
    def model(self) -> Offer | None:
        return self.agent.model(self.choice.model) if self.agent else None

    def require(self) -> Chat:
        if not self.chat:
            raise RoostError("This chat has no messages yet.")
        return self.chat

    def show(self, chat: Chat) -> None:
        if self.is_quick and chat.is_private:  # what is typed next stays private if the chat goes
            self._private_drafts.add(QUICK_DRAFT)
        self._switch(chat.id, chat.project, chat.folder)

    def show_started(self, chat: Chat) -> None:
        """The next new chat is an ordinary one again, but not in quick-ask, which has one draft for both."""
        if not self.is_quick:
            self._private_drafts.discard(self._new_draft)
        self.show(chat)

    def show_new(self, project: str, folder: str | None = None) -> None:
        self._switch(None, project, folder or project)

    def choose(self, choice: Choice) -> None:
        self.link.do(Choose(self.project, choice, self.id))
        self.ask_for_catalog(choice.agent)

    def ask_for_catalog(self, agent_id: str | None) -> None:
        """An agent that is slow to start tells its models, modes and commands only once it is wanted."""
        if (agent := self.link.agents.get(agent_id or "")) and agent.readiness is Readiness.FOUND:
            self.link.do(CheckAgents(agent.info.id, fully=True))

    def set_read_only(self, is_read_only: bool) -> None:
        if self.id:
            self.link.do(UpdateChat(self.id, read_only=is_read_only))
        else:
            self._new_is_read_only = is_read_only
            self.changed.emit()

    def set_private(self, is_private: bool) -> None:
        if self.id:
            raise RoostError("Only a new chat can be made private. Start one with /new.")
        if is_private != self.is_private:
            self._private_drafts ^= {self._new_draft}
            self.privacy_changed.emit()
            self.changed.emit()

    async def set_wants_worktree(self, is_wanted: bool) -> None:
        if self.is_private:
            raise RoostError("A private chat has no worktree.")
        if not self.may_ask_for_worktree:
            raise RoostError("Only a new chat that may write can get a worktree. Start one with /new.")
        self._new_wants_worktree = is_wanted
        try:
            if is_wanted:
                await self.link.run(ProposeWorktree(self.folder))  # to refuse before a prompt is written
        except RoostError:
            self._new_wants_worktree = False
            raise
        finally:
            self.changed.emit()

    @property
    def _new_draft(self) -> str:
        return QUICK_DRAFT if self.is_quick else self.folder

    def _switch(self, chat: str | None, project: str, folder: str) -> None:
        if (chat, project, folder) != (self.id, self.project, self.folder):
            self.id, self.project, self.folder = chat, project, folder
            self._new_is_read_only, self._new_wants_worktree = self.is_quick, False
            self.switched.emit()
            self.changed.emit()

    def _on_chat_changed(self, chat: str) -> None:
        if chat == self.id and self.chat:
            self.changed.emit()
        elif chat == self.id:
            self.show_new(self.project)
