"""What a worker is told of its place, and which of its requests the user's settings rule out."""

from roost.model.chats import Access, Chat
from roost.model.decisions import Answer, Request, RequestKind
from roost.model.settings import Settings


def terms_for(chat: Chat, settings: Settings) -> str:
    assert chat.worker
    if chat.access is Access.READ_ONLY:
        access = "You may only read."
    elif settings.worker_shell:
        access = "You may edit files in your folder. Each command waits for the user's approval."
    else:
        access = "You may edit files in your folder, but not run commands."
    terms = f"You are a worker. Another agent gave you this task, and will read your replies. {access}"
    rules = chat.worker.instructions.strip()
    return f"{terms}\n\nIts instructions for all of your turns:\n\n{rules}" if rules else terms


def refusal_for(request: Request, chat: Chat, settings: Settings) -> Answer | None:
    """Asked at each request, so that switching a setting off reaches the workers that run."""
    if not chat.worker or request.is_project_command:
        return None
    if request.kind.may_write and not settings.worker_writes:
        return Answer(False, "The user's settings let workers only read.")
    if request.kind is RequestKind.COMMAND and not settings.worker_shell:
        return Answer(False, "The user's settings let workers run no commands.")
    return None
