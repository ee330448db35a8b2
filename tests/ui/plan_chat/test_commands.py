import pytest

from roost.model.chats import Choice
from roost.model.operations.chatting import Choose
from roost.model.operations.planning import Topic
from roost.model.operations.reading import ListUnsent, ReadTurns
from roost.model.operations.system import CheckAgents, Show
from tests.support.agents.scripted import hang, play
from tests.support.agents.steps import Hold, Run, Say
from tests.support.tasks import commit, write
from tests.support.waiting import until
from tests.ui.plan_chat.notes import SAVING, heard, plan, task_chat


def gated(sandbox):
    """Gives a file that the task's check waits for. The check counts its runs beside it."""
    gate = sandbox.home / "gate"
    sandbox.script("gated", f"echo run >> {gate}.runs; until [ -e {gate} ]; do sleep 0.05; done")
    commit(sandbox, plan("gated"))
    return gate


@pytest.mark.slow
async def test_every_command_gives_its_card_to_the_agent(sandbox, coded, scripted_claude, desk):
    commit(sandbox, plan(mode="prod"))
    chat = await task_chat(desk)
    write(coded, SAVING)
    expected = {
        "brief": "It counts as done once",
        "next": "No task is eligible",
        "status": "0 of 2 tasks done",
        "task 1.2": "Requires: 1.1",
        "context load_note": "Reads one",
        "search load": "notes/store.py:1",
        "impact load_note": "uses load_note",
        "why load_note": "Commits:",
        "changes": "notes/saving.py: save_note",
        "tests load_note": "No test was found",
        "check": "is ready",
        "guard": "Every change is within task 1.1",
        "implemented": "is awaiting qualification",
        "done": "is done",
    }
    assert {each.split()[0] for each in expected} | {"handoff"} == set(Topic)
    for number, (command, said) in enumerate(expected.items(), 1):
        await desk.send(f"/{command}")
        await desk.settles(turns=number + 1)
        (exchange,) = await desk.link.run(ReadTurns(chat, number, number + 1))
        assert said in exchange.turn.prompt.card.text and heard(scripted_claude, said)


async def test_a_refused_command_keeps_its_text(coded, scripted_claude, desk):
    await desk.open()
    await desk.send("/why")
    await desk.sees("/why needs a symbol after it.")
    await until(lambda: desk.draft == "/why")
    assert not desk.link.chats and "Working" not in desk.text()


async def test_a_slow_one_shows_its_work_runs_once_and_goes_to_its_own_chat(
    sandbox, coded, scripted_claude, desk
):
    gate = gated(sandbox)
    chat = await task_chat(desk)
    write(coded, SAVING)
    await desk.send("/done")
    await desk.sees("Running the checks…")
    assert not desk.button("/done")
    await desk.photograph("working")
    await desk.send("/done")
    await desk.sees("/done is still running.")
    await desk.click("New chat")
    await desk.loses("Running the checks…")
    gate.touch()
    await until(lambda: desk.link.chats[chat].turn_count == 2)
    assert not desk.chat and len(desk.link.chats) == 1
    assert gate.with_suffix(".runs").read_text() == "run\n" and desk.link.chats[chat].task.status == "done"


async def test_one_typed_in_a_new_chat_follows_that_chat_once_it_begins(
    sandbox, coded, scripted_claude, desk
):
    gate = gated(sandbox)
    await desk.open()
    await desk.send("/check 1.1")
    await desk.sees("Running the checks…")
    await desk.send("Meanwhile")
    await desk.settles(turns=1)
    await desk.focus("Message")
    desk.type("half a thought")
    gate.touch()
    await desk.settles(turns=2)
    await desk.reads("/check 1.1  Found problems")
    assert len(desk.link.chats) == 1 and desk.draft == "half a thought"


async def test_a_failure_out_of_view_puts_the_text_back_in_its_own_chat(
    sandbox, coded, scripted_claude, desk
):
    gate = gated(sandbox)
    await task_chat(desk)
    write(coded, SAVING)
    await desk.send("/done 1.1")
    await until(gate.with_suffix(".runs").exists)
    await desk.click("New chat")
    write(coded, plan("true"))
    gate.touch()
    await desk.sees("changed while it was checked")
    assert desk.draft == ""
    await desk.choose("1.1 Save a note")
    await until(lambda: desk.draft == "/done 1.1")


@pytest.mark.slow
async def test_a_changed_verify_cmd_is_shown_and_runs_only_once_approved(planned, scripted_claude, desk):
    await task_chat(desk)
    spec = planned / "spec/notes/spec.kvx"
    spec.write_text(spec.read_text().replace("cat notes/saving.py", "touch ran.log"))
    await desk.send("/check")
    await desk.sees("touch ran.log")
    await desk.click("Cancel")
    await until(lambda: desk.draft == "/check")
    assert not (planned / "ran.log").exists() and desk.chat.turn_count == 1
    await desk.send("")
    await desk.click("Approve and run")
    await desk.settles(turns=2)
    assert (planned / "ran.log").exists()


async def test_a_card_steers_a_running_turn(planned, real_agent, desk):
    real_agent.model.script([Say("Working", hold := Hold()), Run("ls")], [Say("Steered.")])
    await desk.open()
    await desk.send("Look")
    await desk.reads("Working")
    await desk.click("/next")
    await desk.reads("survives a restart")
    hold.release()
    await desk.settles(turns=1)
    assert "survives a restart" in real_agent.model.requests[-1].text


@pytest.mark.slow
async def test_a_queued_and_then_held_card_can_be_read_and_is_sent_whole(planned, scripted_acp, desk):
    await desk.open()
    await desk.link.run(Choose(str(planned), Choice("acp")))
    await desk.send(play(hang()))
    await until(lambda: scripted_acp.sent("session/prompt"))
    await desk.send("/next")
    await desk.sees("Queued")
    await desk.sees("survives a restart")
    assert not desk.button("Edit")
    await desk.photograph("queued")
    await desk.click("Stop")
    await desk.sees("Held")
    await desk.restart()
    await desk.sees("Held")
    await desk.click("Send")
    await desk.settles(turns=2)
    assert heard(scripted_acp, "survives a restart") and not await desk.link.run(ListUnsent(desk.chat.id))


async def test_with_no_agent_ready_the_card_shows_and_is_sent_again_whole(planned, scripted_claude, desk):
    await desk.open()
    await desk.send("Hello")
    await desk.settles(turns=1)
    scripted_claude.break_down()
    await desk.restart()
    await desk.click("/status")
    await desk.reads("No agent is ready")
    await desk.reads("0 of 2 tasks done")
    scripted_claude.repair()
    await desk.link.run(CheckAgents("claude", fully=True))
    await desk.click("Send again")
    await desk.settles(turns=3)
    assert heard(scripted_claude, "0 of 2 tasks done")


async def test_a_card_that_was_not_sent_stays_in_view(planned, scripted_claude, desk):
    await task_chat(desk)
    await desk.click("New chat")
    await desk.click("/status")
    await desk.click("Cancel")  # the offer of a worktree
    await desk.sees("No agent has this yet.")
    await desk.sees("0 of 2 tasks done")
    await desk.photograph("not-sent")
    desk.sandbox.git("commit", "-qam", "Start 1.1")
    await desk.click("Send to agent")
    await desk.reads("0 of 2 tasks done")
    await desk.loses("No agent has this yet.")


async def test_the_first_index_shows_its_progress(sandbox, coded, scripted_claude, desk):
    write(coded, {f"many/m{n}.py": f"def f{n}():\n    pass\n" * 50 for n in range(600)})
    await desk.open()
    seen = []
    desk.link.indexing.connect(lambda: seen.append(desk.text()))
    await desk.send("/search load_note")
    await desk.reads("notes/store.py:1")
    assert any("Indexing the code: " in each and "of 602 files" in each for each in seen)


async def test_quick_ask_has_them_too(planned, scripted_claude, desk):
    await desk.open()
    desk.shell.quick_ask.summon(Show(quick=True))
    quick = desk.shell.quick_ask.window
    await until(quick.composer.editor.hasFocus)
    desk.type("/task 1.1")
    desk.press("Return")
    await desk.sees("save_note: not defined yet", quick.transcript.visible_text)
    await until(lambda: heard(scripted_claude, "not defined yet"))
    await desk.photograph("quick", quick)


async def test_the_commands_that_had_these_names_are_still_there(coded, scripted_claude, desk):
    await desk.open()
    await desk.send("Hello")
    await desk.settles(turns=1)
    await desk.send("/diff")
    await until(lambda: desk.shell.navigator.page == "changes")
