"""What `--yes` cannot confirm when an agent passes it."""

import asyncio
from functools import partial

import pytest

from roost.host.processes import CHAT_VARIABLE
from roost.model.operations.system import ListProjects
from tests.runtime.trying import declare, worktree_chat
from tests.support.outside import CommandLine


@pytest.mark.usefixtures("scripted_claude")
@pytest.mark.slow
async def test_an_agent_trusts_no_project_and_approves_no_command(sandbox, roost, server):
    chat = await worktree_chat(roost)
    declare(sandbox, check="true")
    sandbox.environment[CHAT_VARIABLE] = chat.id
    refused = partial(asyncio.to_thread, CommandLine(sandbox), status=1)
    for arguments in (("ask", "Hello", "--project", sandbox.folder("strange")), ("land", chat.id)):
        assert "Only the user can" in (await refused(*arguments, "--yes")).stderr
    assert [each.approved for each in await roost.run(ListProjects())] == [()]
