"""Why a prompt cannot be sent."""

from pathlib import Path

from roost.model import limits
from roost.model.agents import AgentStatus, Capability
from roost.model.chats import Access, Approve, Chat, Prompt, Turn
from roost.model.errors import RoostError
from roost.model.settings import Settings


def check_prompt(prompt: Prompt) -> None:
    if not prompt.text.strip() and not prompt.attachments:
        raise RoostError("The prompt is empty.")
    try:
        size = len(prompt.with_card.text.encode())
    except UnicodeError as error:
        raise RoostError("The prompt is not valid Unicode text.", str(error)) from error
    if size > limits.PROMPT_BYTES:
        raise RoostError(f"The prompt is over {limits.PROMPT_BYTES // limits.MIB} MiB. Attach it as a file.")
    if len(prompt.attachments) > limits.ATTACHMENTS:
        raise RoostError(f"A message can have at most {limits.ATTACHMENTS} attachments.")
    if prompt.is_command and prompt.attachments:
        raise RoostError("A command cannot take attachments. Remove them, or send them in a message.")
    for attachment in prompt.attachments:
        if not Path(attachment.path).is_file():
            raise RoostError(f"The snapshot of {attachment.name} is gone. Attach it again.")


def check_worker(turn: Turn, chat: Chat, settings: Settings, agent: AgentStatus | None) -> None:
    if chat.worker and agent and not agent.asks_permission:
        raise RoostError(f"{agent.info.name} never asks permission, so it cannot be a worker.")
    if chat.worker and turn.access is Access.WRITE and not settings.worker_writes:
        raise RoostError("This worker writes, and Settings no longer lets workers do that.")


def check_agent(turn: Turn, folder: str, agent: AgentStatus) -> None:
    name = agent.info.name
    if not agent.asks_permission and (turn.access is Access.READ_ONLY or turn.approve is Approve.NONE):
        raise RoostError(f"{name} never asks permission, so Roost cannot keep it from writing.")
    if not agent.can_see(folder):
        raise RoostError(
            f"{name} cannot see {folder}. Its folder mapping has only {', '.join(agent.folders)}."
        )
    files = [each.name for each in turn.prompt.attachments if not (each.is_image or each.is_excerpt)]
    if agent.is_elsewhere and files:
        raise RoostError(f"{name} runs elsewhere and cannot open {files[0]}. Put it in the project instead.")
    _check_images(turn.prompt, agent, turn.choice.model)


def _check_images(prompt: Prompt, agent: AgentStatus, model: str | None) -> None:
    image = next((attachment for attachment in prompt.attachments if attachment.is_image), None)
    if image is None:
        return
    if Capability.IMAGES not in agent.info.capabilities:
        raise RoostError(f"{agent.info.name} cannot take images, such as {image.name}.")
    if (offer := agent.model(model)) and not offer.takes_images:
        raise RoostError(f"{offer.name} cannot take images, such as {image.name}. Pick another model.")
