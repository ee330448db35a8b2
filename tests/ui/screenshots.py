"""Takes the README's picture for `make docs`: the real window and Claude Code, with a scripted model."""

from pathlib import Path

from roost.model.chats import Choice, Prompt
from roost.model.operations.chatting import Ask, UpdateChat
from roost.model.operations.system import TrustProject
from tests.support.agents import steps
from tests.support.agents.steps import Edit, Hold, Run, Say, Think
from tests.support.waiting import until

REPLY = """`deliver()` treated every status above 399 as final. It now retries server errors five times and \
leaves client errors alone (webhooks/send.py:47).

```python
for attempt in range(MAX_ATTEMPTS):
    response = await post(hook.url, body)
    if response.status < 500:
        return response
    await sleep(backoff(attempt))
```"""


async def test_take_the_picture(sandbox, codex, claude, desk, monkeypatch):
    monkeypatch.setenv("ROOST_PICTURES", str(Path(__file__).parents[2] / "docs"))
    shop, dotfiles = sandbox.folder("shop"), sandbox.folder("dotfiles")
    sandbox.git("init", "-q", "-b", "fix/webhook-retry", folder=shop)
    (sandbox.folder("shop/webhooks") / "send.py").write_text("MAX_ATTEMPTS = 1\n")
    sandbox.project = claude.model.project = shop
    await desk.open()
    run = desk.link.run
    await run(TrustProject(str(dotfiles)))
    for title, folder, agent, reply in (
        ("Move to zsh", dotfiles, claude, [steps.Ask("Keep the aliases?")]),
        ("Explain the VAT rounding", shop, codex, [Say("Half up, for each line.")]),
        ("Review the orders API", shop, codex, [Say("Reading", Hold())]),
    ):
        agent.model.script(reply, when=title)
        await run(Ask(Prompt(title), folder=str(folder), choice=Choice(agent.id), read_only=True))
    looking = [Think("Find the sender."), Run("ls webhooks"), Run("grep -rn ATTEMPTS .")]
    change = [Edit("webhooks/send.py", "MAX_ATTEMPTS = 1", "MAX_ATTEMPTS = 5")]
    claude.model.script(looking, change, [Say(REPLY), Run("pytest tests/test_webhooks.py -q")], when="5xx")
    prompt = Prompt("Webhooks that get a 5xx are dropped. Retry them with backoff.")
    turn = await run(Ask(prompt, folder=str(shop), choice=Choice("claude")))
    await run(UpdateChat(turn.chat, title="Retry failed webhooks"))
    await desk.choose("Retry failed webhooks")
    await desk.sees("Change a file?")
    await desk.click("Allow")
    await desk.sees("Run a command?")
    await until(lambda: desk.button("Allow"))
    await desk.focus("Message")
    await desk.photograph("chat")
