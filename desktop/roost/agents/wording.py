"""Words that every adapter uses in the same way."""

import os
from collections.abc import Iterable
from pathlib import PurePath

from roost.model.agents import AgentInfo
from roost.model.chats import first_line
from roost.model.decisions import RequestKind
from roost.model.errors import ConversationLost, Failure, Problem, RoostError
from roost.model.items import ActionKind, Attachment, PlanStep, StepStatus

_LINE_LENGTH = 160
_TITLE_LENGTH = 80
_STEP_STATUSES = {
    "inProgress": StepStatus.ACTIVE,
    "in_progress": StepStatus.ACTIVE,
    "completed": StepStatus.DONE,
}

REQUEST_KINDS = {
    ActionKind.COMMAND: RequestKind.COMMAND,
    ActionKind.EDIT: RequestKind.EDIT,
    ActionKind.READ: RequestKind.READ,
    ActionKind.SEARCH: RequestKind.READ,
    ActionKind.WEB: RequestKind.WEB,
}
COMPACTING = "Compacting the conversation…"
COMPACTED = "The conversation was compacted."
# Sent in place of a refused prompt that the agent keeps and cannot give back.
ANSWER_NOW = "The model could not be reached for my last message. Please answer it now."


def explain(agent: AgentInfo, failure: Failure, said: str, diagnostic: str) -> Problem:
    name = agent.name
    sentences = {
        Failure.SIGN_IN: f"{name} is signed out, or its sign-in was refused. Run `{agent.sign_in_command}`.",
        Failure.USAGE: f"{name} has reached its usage limit.",
        Failure.CREDITS: f"{name} needs credits for this model, and the account has none.",
        Failure.RATE: f"{name} is being rate-limited. Try again shortly.",
        Failure.MODEL: f"{name} cannot use this model. Choose another one.",
        Failure.CONTEXT: "This conversation no longer fits the model. Compact it, or start a new chat.",
        Failure.SERVER: f"{name} got no answer from its model service. Try again shortly.",
    }
    is_prose = said.strip() and "{" not in said
    other = f"{name} could not finish" + (f": {one_line(said)}" if is_prose else " this turn.")
    return Problem(sentences.get(failure, other), diagnostic, failure)


def no_browser_sign_in(agent: AgentInfo) -> RoostError:
    advice = f" Run `{agent.sign_in_command}`." if agent.sign_in_command else ""
    return RoostError(f"{agent.name} has no sign-in that Roost can begin in a browser.{advice}")


def forgotten(agent: AgentInfo, diagnostic: str) -> RoostError:
    return ConversationLost(f"{agent.name} no longer has this conversation.", diagnostic)


def one_line(text: str) -> str:
    line = first_line(text, _LINE_LENGTH)
    return f"{line} …" if "\n" in text.strip() and not line.endswith("…") else line


def title(text: str) -> str:
    return first_line(text, _TITLE_LENGTH)


def absolute(path: str, folder: str) -> str:
    return os.path.normpath(PurePath(folder, path))


def relative(path: str, folder: str) -> str:
    """Relative to the folder if it is inside, and otherwise in full."""
    full = PurePath(absolute(path, folder))
    return str(full.relative_to(folder) if full.is_relative_to(folder) else full)


def plan_step(text: str, status: str) -> PlanStep:
    return PlanStep(text, _STEP_STATUSES.get(status, StepStatus.PENDING))


def with_files(text: str, attachments: Iterable[Attachment]) -> str:
    """A prompt that names the attachments which cannot go natively."""
    lines = [f"Attached file {each.name}: {each.path}" for each in attachments if not each.is_image]
    return "\n\n".join(filter(None, [text, "\n".join(lines)]))
