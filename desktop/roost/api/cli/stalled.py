"""`roost continue`, and what a verb says of a chat that waits for quota or a sign-in."""

import time

import click

from roost.api.cli.finding import chat_named
from roost.api.cli.verbs import Call, Outcome, verb
from roost.api.client import Client
from roost.model.chats import Chat, Stall, StallReason
from roost.model.errors import RoostError
from roost.model.operations.accounts import GoOn, ResumeAtReset
from roost.model.operations.system import CheckAgents
from roost.model.text import moment


@verb(
    "continue",
    [
        click.Argument(["chat"]),
        click.Option(["--agent"], metavar="ID", help="Who goes on. Default: the agent that it stalled on."),
        click.Option(["--at-reset"], is_flag=True, help="Not now, but when the limit resets."),
        click.Option(["--remember"], is_flag=True, help="Let Auto pick it while its capacity is unknown."),
        click.Option(["--alone"], is_flag=True, help="Not the other chats that stalled for the same reason."),
    ],
)
async def go_on(
    call: Call, chat: str, agent: str | None, at_reset: bool, remember: bool, alone: bool
) -> Outcome:
    """Go on with a chat that stalled on a limit, an unknown capacity or a sign-in. It returns at once."""
    if at_reset and (agent or remember):
        raise click.UsageError(
            "--at-reset waits for the same agent, so it takes neither --agent nor --remember."
        )
    runtime = await call.runtime()
    stall = (await chat_named(runtime, chat)).stall
    if at_reset:
        await runtime.run(ResumeAtReset(chat, alone=alone))
        assert stall and stall.resets_at
        said = f"It resumes at {moment(stall.resets_at, time.time())}. To call that off: roost cancel {chat}"
        return Outcome({"chat": chat, "resumes_at": stall.resets_at}, said)
    is_paid = bool(stall and await _would_pay(runtime, stall, (agent or stall.agent).lower()))
    if is_paid and not call.confirm("This spends paid extra usage. Go on?"):
        raise RoostError("Going on now would spend paid extra usage. Confirm with --yes.")
    chats = [turn.chat for turn in await runtime.run(GoOn(chat, agent, remember, alone, is_paid))]
    return Outcome({"chat": chat, "chats": chats}, "\n".join(f"{each} goes on." for each in chats))


async def _would_pay(runtime: Client, stall: Stall, agent: str) -> bool:
    if stall.would_pay and agent == stall.agent:
        return True
    statuses = await runtime.run(CheckAgents(agent))
    return any(each.info.id == agent and each.would_pay(time.time()) for each in statuses)


def question_of(chat: Chat) -> str | None:
    """The confirmation that would let it go on at once, if there is one."""
    if chat.stall and chat.stall.would_pay:
        return "Spend paid extra usage?"
    return "Run anyway?" if chat.stall and chat.stall.reason is StallReason.UNKNOWN_CAPACITY else None


def ways_on(chat: Chat) -> str:
    if not (stall := chat.stall):
        return ""
    ways = {
        "Run anyway": "[--remember]" if stall.reason is StallReason.UNKNOWN_CAPACITY else None,
        "Once signed in": "" if stall.reason is StallReason.SIGN_IN else None,
        "On paid extra usage": "--yes" if stall.would_pay else None,
        "When it resets": "--at-reset" if stall.resets_at else None,
        "With another agent": "--agent ID",
    }
    lines = (
        f"  {name}: roost continue {chat.id} {flags}".rstrip()
        for name, flags in ways.items()
        if flags is not None
    )
    return "\n".join(["The request is kept.", *lines])


VERBS = (go_on,)
