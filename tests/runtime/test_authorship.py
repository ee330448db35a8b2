from roost.model.chats import Approve
from roost.model.operations.landing import Commit, PlanCommit
from tests.support.agents.steps import Run, Say
from tests.support.tasks import commit, write


async def test_a_file_is_the_chats_only_if_nothing_else_changed_it(sandbox, repository, claude, roost):
    async def turn(*names, chat=None):
        claude.model.script(*([Run(f"echo agent >> {name}")] for name in names), [Say("Done.")])
        ended = await roost.ended(await roost.ask("Work", chat=chat, approve=Approve.ALL))
        assert set(ended.turn.step.accounted) == set(names)
        return ended.turn.chat

    async def own():
        return {each.path for each in (await roost.run(PlanCommit(chat))).files if each.is_this_chats}

    commit(sandbox, {".gitattributes": "* text=auto\n", "crlf": "one\r\n"})
    write(repository, {"before": "mine\n", "untouched": "mine\n"})
    chat = await turn("twice", "crlf", "before", "between", "after")
    write(repository, {"between": "mine\n"})
    await turn("twice", "between", chat=chat)
    write(repository, {"after": "mine\n"})
    assert await own() == {"twice", "crlf"}
    await roost.run(Commit(chat, "Mine", ("before",)))
    await turn("before", chat=chat)
    assert await own() == {"twice", "crlf", "before"}
