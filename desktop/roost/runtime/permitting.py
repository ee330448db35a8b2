"""Whether a project's level or rules cover a request."""

import re
from pathlib import Path

from roost.model import limits
from roost.model.chats import Chat, Project
from roost.model.decisions import Request, RequestKind
from roost.model.permissions import Level, plain_words

# Git, editors and agents run commands from their configuration, nearly all of which has a hidden name.
_GUARDED = re.compile(
    r"\.(?!\.$).*|opencode\.jsonc?|.*\.code-workspace|lefthook.*", re.IGNORECASE | re.DOTALL
)


def is_permitted(request: Request, chat: Chat, project: Project | None) -> bool:
    if not project or request.needs_a_person:
        return False
    if request.kind is RequestKind.EDIT:
        # The setting that lets workers write is the user's leave, unless their parent here would have to ask.
        may_edit = project.level is not Level.ASK or bool(chat.worker and not chat.worker.parent)
        return may_edit and not request.removes and _edits_only_inside(request, chat)
    words = words_for_rules(request, chat)
    return any(rule.matches(words) for rule in project.rules)


def words_for_rules(request: Request, chat: Chat) -> tuple[str, ...]:
    """Nothing for a request that no rule may answer."""
    if (
        request.kind is not RequestKind.COMMAND
        or request.needs_a_person
        or request.is_described
        or chat.worker
    ):
        return ()
    top = chat.worktree.path if chat.worktree else chat.project
    return plain_words(request.subject) if _within(top, chat.folder, request.folder) else ()


def _edits_only_inside(request: Request, chat: Chat) -> bool:
    paths = {
        *request.writes,
        *(path for each in request.changes for path in (each.path, each.moved_to) if path),
    }
    if not 0 < len(paths) <= limits.RESOLVED_PATHS:
        return False
    # As spelt, too: a guarded name may be a link to an ordinary one.
    spelt = [Path(request.folder or chat.folder, path) for path in paths]
    spelt = [path.relative_to(chat.folder) if path.is_relative_to(chat.folder) else path for path in spelt]
    inside = [_within(chat.folder, request.folder or chat.folder, path) for path in paths]
    return all(
        path and path.parts and not any(map(_GUARDED.fullmatch, path.parts)) for path in (*inside, *spelt)
    )


def _within(folder: str, start: str, path: str) -> Path | None:
    """The path from the folder, with its links followed, if it is in there."""
    try:
        real, top = Path(start, path).resolve(), Path(folder).resolve()
    except (OSError, RuntimeError, ValueError):  # a loop of links, or no path at all
        return None
    return real.relative_to(top) if real.is_relative_to(top) and not path.startswith("~") else None
