"""What a worker is told of its place, and which of its requests the user's settings rule out."""

from dataclasses import replace

from roost.model.chats import Access, Chat, Turn
from roost.model.decisions import Answer, Request, RequestKind
from roost.model.settings import Settings
from roost.runtime.chats import Chats


def take_terms(chats: Chats, turn: Turn, settings: Settings, *, is_new: bool) -> str | None:
    """Those that are to go with this turn's prompt: none, if its agent has them as they stand."""
    if not (worker := (chat := chats[turn.chat]).worker):
        return None
    if chat.access is Access.READ_ONLY:
        access = "You may only read."
    elif settings.worker_shell:
        access = "You may edit files in your folder. Each command waits for the user's approval."
    else:
        access = "You may edit files in your folder, but not run commands."
    told, rules = f"{turn.choice.agent}: {access}", worker.instructions.strip()
    if told == worker.told and not is_new and not rules:  # an agent may compact by itself, and drop rules
        return None
    chats.update(chat.id, worker=replace(worker, told=told))
    terms = f"You are a worker. Another agent gave you this task, and will read your replies. {access}"
    return f"{terms}\n\nIts instructions for all of your turns:\n\n{rules}" if rules else terms


def forget_terms(chats: Chats, chat: str) -> None:
    """A command, such as /compact, may take them out of its agent's context."""
    if worker := chats[chat].worker:
        chats.update(chat, worker=replace(worker, told=""))


def refusal_for(request: Request, chat: Chat, settings: Settings) -> Answer | None:
    """Asked at each request, so that switching a setting off reaches the workers that run."""
    if not chat.worker or request.is_project_command:
        return None
    if request.kind.may_write and not settings.worker_writes:
        return Answer(False, "The user's settings let workers only read.")
    if request.kind is RequestKind.COMMAND and not settings.worker_shell:
        return Answer(False, "The user's settings let workers run no commands.")
    return None
