from roost.model.chats import Access, Prompt
from roost.model.operations.chatting import Ask
from roost.model.operations.system import Show
from roost.model.operations.writing import Attach, SaveDraft
from roost.model.worktrees import NewWorktree
from tests.support.agents.scripted import hang, play, say
from tests.support.waiting import until


async def test_a_prompt_joins_the_draft_of_the_chat_that_works_in_its_folder(
    repository, scripted_claude, desk
):
    await desk.open()
    project, go_to = str(repository), desk.shell.navigator.go_to
    turn = await desk.link.run(Ask(Prompt(play(say("Hi"))), folder=project, worktree=NewWorktree("side")))
    await desk.link.run(SaveDraft(turn.chat, Prompt("stored")))
    await until(lambda: desk.link.chats[turn.chat].status == "completed")
    await desk.send(play(say("In the main checkout")))
    await desk.settles()
    main = desk.chat.id
    desk.type("typed")
    go_to(Show(folder=project, prompt=Prompt("one", (await desk.link.run(Attach("send.py", b"x")),))))
    await until(lambda: desk.draft == "typed\n\none")
    assert desk.chat.id == main and "send.py" in desk.text()
    go_to(Show(folder=desk.link.chats[turn.chat].folder, prompt=Prompt("two")))
    await until(lambda: desk.draft == "stored\n\ntwo")
    assert desk.chat.id == turn.chat
    go_to(Show(folder=project, prompt=Prompt("/three")))
    await until(lambda: desk.draft == "//three" and not desk.chat)
    go_to(Show(main, prompt=Prompt("four")))
    await until(lambda: desk.draft == "typed\n\none\n\nfour")


async def test_a_sent_prompt_starts_a_chat_that_writes_after_the_usual_questions(
    repository, scripted_claude, desk
):
    await desk.open()
    desk.type("typed")
    project, go_to = str(repository), desk.shell.navigator.go_to
    go_to(Show(folder=project, prompt=Prompt(play(hang())), send=True))
    await desk.settles("running")
    assert (desk.chat.access, desk.draft) == (Access.WRITE, "")
    go_to(Show(folder=project, prompt=Prompt("Fix this"), send=True))
    await desk.sees("Work in a new worktree?")
    await desk.click("Cancel")
    await until(lambda: desk.draft == "typed\n\nFix this")
    assert len(desk.link.chats) == 1
