"""Why an ACP agent refused, in plain words. Agents agree on few error codes, so their text is read too."""

import re

from roost.agents.acp.connection import SIGN_IN_REQUIRED, RpcError
from roost.agents.wording import explain
from roost.model.agents import AgentInfo
from roost.model.errors import Failure, Problem

_SIGNS = {
    Failure.CREDITS: r"insufficient.(quota|credit|balance|funds)|exceeded your current quota|credit balance"
    r"|credits.required|out of credits|billing.error|usage.not.included|payment required",
    Failure.SIGN_IN: r"auth\w*[ _](required|failed|error)|unauthori[sz]ed|status\W+401|api[ _]key"
    r"|no credentials|not (logged|signed) in",
    Failure.USAGE: r"usage.limit|quota",
    Failure.MODEL: r"model.?not.?found|model\b.{0,80}\b(does not exist|not found|not supported)"
    r"|not have access to (the )?model",
    Failure.RATE: r"rate.?limit|too many requests",
    Failure.CONTEXT: r"context.(length|window)|prompt is too long",
}
_STOPS = {
    "max_tokens": "reached its limit of tokens for one reply.",
    "max_turn_requests": "reached its limit of model requests for one turn.",
    "refusal": "declined to go on with this request.",
}


def failure_of(error: RpcError, sign_in_methods: tuple[str, ...]) -> Failure:
    # Jcode, which names no way to sign in, gives this code to every failure.
    if error.code == SIGN_IN_REQUIRED and sign_in_methods:
        return Failure.SIGN_IN
    signs = (failure for failure, sign in _SIGNS.items() if re.search(sign, str(error), re.IGNORECASE))
    return next(signs, Failure.OTHER)


def problem_of(agent: AgentInfo, error: RpcError, sign_in_methods: tuple[str, ...]) -> Problem:
    failure, diagnostic = failure_of(error, sign_in_methods), error.problem.diagnostic
    if failure is not Failure.SIGN_IN:
        said = str(error).removeprefix("Internal error: ").partition("\n")[0]
        return explain(agent, failure, said, diagnostic)
    sentences = [
        f"{agent.name} is signed out, or its sign-in was refused.",
        agent.sign_in_command and f"Run `{agent.sign_in_command}`.",
        "; ".join(sign_in_methods) and f"It offers: {'; '.join(sign_in_methods)}.",
    ]
    return Problem(" ".join(filter(None, sentences)), diagnostic, failure)


def problem_of_stop(agent: AgentInfo, reason: str) -> Problem | None:
    return Problem(f"{agent.name} {_STOPS[reason]}", f"Stop reason: {reason}") if reason in _STOPS else None
