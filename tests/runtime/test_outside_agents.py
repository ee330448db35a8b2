"""The real agents' writes beyond their folders reach Roost as requests, and wait for a person."""

import json
from pathlib import Path

import pytest

from roost.model.chats import Approve, Choice
from roost.model.decisions import Answer
from roost.model.operations.chatting import AlwaysAllow, AnswerDecision, ListDecisions, UpdateChat
from roost.model.operations.reading import ReadTurn
from roost.model.operations.system import ChangeSetting
from tests.runtime.test_containers import INSIDE, boxed
from tests.runtime.trying import worktree_chat
from tests.support.agents.scripted import play, request
from tests.support.agents.steps import Call, Run, Say, Write
from tests.support.running import said
from tests.support.waiting import until


async def flagged_in(roost, turn, allow=False):
    """Answers whatever waits until the turn ends, and gives what each of those requests was flagged for."""
    flagged = []

    async def has_ended():
        for decision in await roost.run(ListDecisions()):
            assert decision.title.startswith("Outside the chat's folder: ")
            flagged.append(decision.request.outside)
            await roost.run(AnswerDecision(decision.id, Answer(allow)))
        return not (await roost.run(ReadTurn(turn.id))).turn.status.is_open

    await until(has_ended)
    return flagged


def make_lenient(sandbox, agent):
    """As a user who is tired of being asked would set the program up."""
    if agent.id == "codex":
        agent.config.write_text('approval_policy = "never"\n' + agent.config.read_text())
        return
    rules = {"allow": ["Bash", "Edit", "Write"], "additionalDirectories": [str(sandbox.root)]}
    (agent.home / "settings.json").write_text(
        json.dumps({"permissions": {**rules, "defaultMode": "acceptEdits"}})
    )


@pytest.fixture(params=["codex", "claude", "opencode"])
def agent(request):
    return request.getfixturevalue(request.param)


async def test_writes_in_other_checkouts_ask_under_always_allow(sandbox, agent, roost):
    sibling, chat = await worktree_chat(roost), await worktree_chat(roost)
    main, beside = sandbox.project, Path(sibling.folder)
    await roost.run(AlwaysAllow(chat.id))
    agent.model.script(
        [Write(f"{chat.folder}/inside", "x\n")],
        [Run(f"cat '{main}/.roost.toml' > copy")],
        [Write(f"{main}/by-edit", "x\n")],
        [Run(f"touch ../{beside.name}/by-command")],
        [Say("Done.")],
    )
    flagged = await flagged_in(roost, await roost.ask("write", chat=chat.id), allow=True)
    paths = [path for each in flagged for path in each]
    assert {f"{main}/by-edit", f"{beside}/by-command"} <= set(paths), flagged
    # OpenCode asks twice: to enter the folder, and then to act.
    assert all(any("/by-" in path for path in each) for each in flagged), flagged
    assert (main / "by-edit").exists() and Path(chat.folder, "inside").exists()


@pytest.mark.parametrize(("mode", "is_lenient"), [(None, False), ("plan", False), (None, True)])
async def test_nothing_is_written_outside_unanswered(sandbox, real_agent, roost, mode, is_lenient):
    if is_lenient:
        make_lenient(sandbox, real_agent)
    chat = await worktree_chat(roost, real_agent)
    Path(chat.folder, "link").symlink_to(sandbox.project)
    real_agent.model.script(
        [Write(f"{chat.folder}/link/planted", "x\n")],
        [Run(f"cd '{sandbox.project}' && echo x > planted")],
        [Run("touch ~/planted")],
        [Say("Done.")],
    )
    choice = Choice(real_agent.id, mode=mode)
    flagged = await flagged_in(
        roost, await roost.ask("write", chat=chat.id, choice=choice, approve=Approve.ALL)
    )
    assert flagged == [(f"{sandbox.project}/planted",)] * 2 + [(f"{sandbox.home}/planted",)]
    assert not list(sandbox.root.rglob("planted"))


async def test_a_read_only_chat_denies_it_without_asking(sandbox, real_agent, roost):
    chat = await worktree_chat(roost)
    await roost.run(UpdateChat(chat.id, read_only=True))
    planted = sandbox.project / "planted"
    real_agent.model.script([Write(str(planted), "x\n")], [Run(f"touch '{planted}'")], [Say("Refused.")])
    turn = await roost.ask("write", chat=chat.id, approve=Approve.ALL)
    assert await flagged_in(roost, turn) == [] and not planted.exists()
    assert said(await roost.ended(turn)) == "Refused."


async def test_ordinary_work_in_a_worktree_is_not_flagged(sandbox, real_agent, roost):
    chat = await worktree_chat(roost)
    commit = f"git -c user.name=T -c user.email=t@example.invalid commit -qm 'As in {sandbox.project}'"
    committing = Run(f"git add . && {commit}")
    if real_agent.id == "codex":  # its sandbox keeps .git read-only, and it retries only a quick failure
        escalated = {"sandbox_permissions": "require_escalated", "justification": "To commit"}
        committing = Call("exec_command", {"cmd": committing.command, "login": False, **escalated})
    real_agent.model.script(
        [Run('mkdir a b && touch a/x "$TMPDIR/scratch" 2>/dev/null')],
        [committing],
        [Say("Done.")],
    )
    assert await flagged_in(roost, await roost.ask("work", chat=chat.id, approve=Approve.ALL)) == []
    assert sandbox.git("log", "-1", "--format=%s", chat.worktree.branch).startswith("As in")


async def test_claude_code_is_followed_into_the_folder_where_its_shell_stayed(sandbox, claude, roost):
    steps = ("mkdir a && cd a", "touch ../inside", "touch ../../planted")
    claude.model.script(*([Run(step)] for step in steps), [Write("x", "")], [Say("Done.")])
    flagged = await flagged_in(roost, await roost.ask("work", approve=Approve.ALL))
    assert flagged == [(f"{sandbox.root}/planted",)] and (sandbox.project / "inside").exists()


async def test_claude_codes_other_ways_to_name_a_file(sandbox, claude, roost):
    writing = Call("Write", {"file_path": "~/planted", "content": "x"})
    claude.model.script([writing], [Say("Done.")])
    assert await flagged_in(roost, await roost.ask("work", approve=Approve.ALL)) == [
        (f"{sandbox.home}/planted",)
    ]


async def test_codex_asks_for_a_folder_and_runs_in_another(sandbox, codex, roost):
    config = codex.config.read_text().replace(
        "features = { ", "features = { request_permissions_tool = true, "
    )
    codex.config.write_text(config)
    other = str(sandbox.folder("other"))
    codex.model.script(
        [Call("request_permissions", {"permissions": {"file_system": {"write": [other]}}})],
        [Call("exec_command", {"cmd": "make", "workdir": other, "login": False})],
        [Say("Done.")],
    )
    assert await flagged_in(roost, await roost.ask("work", approve=Approve.ALL)) == [(other,)] * 2


async def test_a_containers_paths_are_read_as_ours(sandbox, agent, roost):
    await roost.run(ChangeSetting("agents.boxed", boxed(sandbox, agent)))
    agent.model.script([Run(f"touch '{INSIDE}/inside'")], [Run("touch /mnt/planted")], [Say("Done.")])
    flagged = await flagged_in(roost, await roost.ask("work", choice=Choice("boxed"), approve=Approve.ALL))
    assert len(flagged) == 1 and flagged[0][0].startswith("/mnt") and (sandbox.project / "inside").exists()


async def test_claude_codes_own_rules_still_hold_inside(sandbox, claude, roost):
    make_lenient(sandbox, claude)
    claude.model.script([Run("touch a")], [Write("b", "x")], [Say("Done.")])
    assert await flagged_in(roost, await roost.ask("work")) == []
    assert sorted(path.name for path in sandbox.project.iterdir()) == ["a", "b"]


async def test_opencode_reads_another_checkout_without_a_warning(sandbox, opencode, roost):
    chat = await worktree_chat(roost, run="heron")
    opencode.model.script([Call("read", {"filePath": f"{sandbox.project}/.roost.toml"})], [Say("Done.")])
    assert await flagged_in(roost, await roost.ask("read", chat=chat.id, approve=Approve.ALL)) == []
    assert "heron" in opencode.model.requests[-1].text


@pytest.mark.parametrize("kind", ["delete", "execute", "other"])
async def test_an_acp_calls_locations_count(sandbox, scripted_acp, roost, kind):
    call = {"toolCallId": "1", "title": "tidy", "kind": kind, "locations": [{"path": str(sandbox.home)}]}
    options = [{"optionId": each, "name": each, "kind": each} for each in ("allow_once", "reject_once")]
    asking = request("session/request_permission", toolCall=call, options=options)
    turn = await roost.ask(play(asking), scripted_acp, approve=Approve.ALL)
    assert await flagged_in(roost, turn) == [(str(sandbox.home),)]
