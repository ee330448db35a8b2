import asyncio
import time

from roost.api.client import Client
from roost.host.processes import is_alive
from roost.model.operations.writing import Attach
from roost.store.snapshots import passing_folder
from tests.support.agents.steps import Say
from tests.support.outside import eventually
from tests.support.traces import files_with

SECRET = "quetzalcoatl"


def test_a_private_chat_outlasts_its_verb_and_leaves_nothing_when_roost_ends(sandbox, real_agent, cli):
    real_agent.model.script([Say(f"{SECRET} is a serpent.")])
    first = cli.json("ask", "--yes", "--private", f"Who is {SECRET}?")
    assert (first["status"], first["text"]) == ("completed", f"{SECRET} is a serpent.")
    time.sleep(4)  # an idle Roost without a private chat would be gone by now
    assert "already running" in cli("serve", status=1).stderr
    assert cli.json("ask", "--chat", first["chat"], "And then?")["status"] == "completed"
    assert "is a serpent" in real_agent.model.requests[-1].text
    assert not files_with(sandbox.root, SECRET) and not files_with(sandbox.folders.data, first["chat"])
    cli("stop")
    assert cli.json("chats") == []
    assert not files_with(sandbox.root, SECRET) and not files_with(sandbox.folders.data, first["chat"])


def test_roost_ends_by_itself_once_the_private_chat_is_deleted(scripted_claude, cli):
    chat = cli.json("ask", "--yes", "--private", "hello")["chat"]
    owner = cli.owner()
    cli("delete", "--yes", chat)
    eventually(lambda: not is_alive(owner))


def test_a_crash_leaves_no_chat_and_the_next_start_removes_its_attachments(sandbox, scripted_claude, cli):
    cli("ask", "--yes", "--private", SECRET)
    owner = cli.owner()
    asyncio.run(attach_privately(sandbox))
    owner.kill()
    eventually(lambda: not is_alive(owner))
    assert files_with(passing_folder(sandbox.folders.data), SECRET)
    assert cli.json("chats") == []
    assert not files_with(passing_folder(sandbox.folders.data), SECRET)
    assert not files_with(sandbox.folders.data, SECRET)


def test_a_worktree_is_bad_usage(scripted_claude, cli):
    assert "has no worktree" in cli("ask", "--yes", "--private", "--worktree", "hello", status=2).stderr


async def attach_privately(sandbox):
    client = await Client.connect(sandbox.folders.socket)
    await client.run(Attach("note.txt", SECRET.encode(), private=True))
    await client.close()
