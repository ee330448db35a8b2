"""What a request may write beyond its chat's folder. It reads the request, so it is no sandbox."""

from collections.abc import Sequence

from roost.host.boundary import reach_of
from roost.model.chats import Chat
from roost.model.decisions import Request
from roost.workspace.checkouts import checkout_of


def outside(request: Request, chat: Chat, chats: Sequence[Chat]) -> tuple[str, ...]:
    if request.is_project_command:  # it runs where its .roost.toml is, and asks in any case
        return ()
    worktrees = {each.worktree.path for each in chats if each.worktree}
    return reach_of(request, chat.folder, checkout_of, {each.project for each in chats}, worktrees)
