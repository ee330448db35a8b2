"""Short ways to put records into memory, and to see what is there."""

from roost.model.operations.remembering import ListMemories, Remember


async def remember(roost, text, **options):
    return await roost.run(Remember(text, folder=str(roost.sandbox.project), **options))


async def kept(roost):
    return [each.text for each in await roost.run(ListMemories())]


async def chat_in(roost, prompt="hello", **options):
    """The id of a chat with one finished turn."""
    return (await roost.ended(await roost.ask(prompt, **options))).turn.chat
