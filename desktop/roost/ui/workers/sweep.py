"""Deleting many workers: which can go, and why the others stay."""

from collections.abc import Callable
from dataclasses import dataclass, field

from roost.model.chats import Chat
from roost.model.errors import RoostError
from roost.model.operations.chatting import DeleteChat
from roost.model.operations.parallel import PlanDelete
from roost.model.worktrees import Removal, Worktree
from roost.ui.checkouts import has_worktree_on_disk
from roost.ui.link import Link


@dataclass
class Sweep:
    link: Link
    going: list[tuple[Chat, Removal]] = field(default_factory=list)
    staying: list[tuple[Chat, str]] = field(default_factory=list)  # each with why

    async def plan(self, workers: list[Chat]) -> None:
        needed: set[str | None] = set()  # the owners of those that stay
        # The deepest first, since a worker that stays keeps its owner.
        for chat in sorted(workers, key=lambda chat: (-_depth(chat), -chat.created_at)):
            try:
                self.going.append((chat, await self._removal(chat, chat.id in needed)))
            except RoostError as error:
                self.staying.append((chat, error.problem.message))
                needed.add(chat.worker.parent if chat.worker else None)

    @property
    def worktrees(self) -> list[Worktree]:
        """Those that go. One that several share goes with the last of them."""
        going = {chat.id for chat, _ in self.going}
        chats = self.link.chats.values()
        kept = {chat.worktree.path for chat in chats if chat.worktree and chat.id not in going}
        trees = (chat.worktree for chat, _ in self.going if chat.worktree and has_worktree_on_disk(chat))
        return list({tree.path: tree for tree in trees if tree.path not in kept}.values())

    async def carry_out(self, progress: Callable[[int], None]) -> list[tuple[Chat, str]]:
        """Gives those that stayed after all. Only what the user has confirmed goes."""
        stayed = []
        for done, (chat, removal) in enumerate(self.going):
            progress(done)
            if not (now := self.link.chats.get(chat.id)):
                continue
            if now.revision != chat.revision or now.status.is_open:
                stayed.append((now, "It has been given more work since."))
                continue
            try:
                await self.link.run(DeleteChat(chat.id, removal.ignored))
            except RoostError as error:
                stayed.append((now, error.problem.message))
        return stayed

    async def _removal(self, chat: Chat, is_needed: bool) -> Removal:
        if chat.status.is_open:
            raise RoostError("It has not stopped.")
        if chat.is_resuming:
            raise RoostError("It resumes when its usage limit resets.")
        if chat.pinned:
            raise RoostError("It is pinned.")
        if is_needed:
            raise RoostError("One of its own workers stays.")
        removal = await self.link.run(PlanDelete(chat.id))
        if removal.warning:
            raise RoostError("Its worktree is missing, and may have been moved. Delete it on its own.")
        return removal


def _depth(chat: Chat) -> int:
    return chat.worker.depth if chat.worker else 0
