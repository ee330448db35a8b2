"""A project with commands, and a chat in a worktree of it."""

import json

from roost.model.operations.system import TrustProject
from roost.model.worktrees import NewWorktree


def declare(sandbox, **commands):
    lines = (f"{name} = {json.dumps(command, ensure_ascii=False)}\n" for name, command in commands.items())
    (sandbox.project / ".roost.toml").write_text("".join(lines))


async def worktree_chat(roost, agent=None, **commands):
    sandbox = roost.sandbox
    if not (sandbox.project / ".git").exists():
        sandbox.git("init", "--quiet", "--initial-branch=main")
        sandbox.git("commit", "--quiet", "--allow-empty", "--message=Start")
    declare(sandbox, **commands)
    await roost.run(TrustProject(str(sandbox.project)))
    turn = await roost.ask("hello", agent, worktree=NewWorktree())
    await roost.ended(turn)
    await roost.is_doing(turn, "idle")
    return await roost.chat(turn.chat)
