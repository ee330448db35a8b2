"""The page's words for how near a chat's work is to landing."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from roost.model.chats import Chat, TurnStatus
from roost.model.landing import Conflict, LandingStage, PullRequest, PullRequestState, ReviewState
from roost.model.text import counted
from roost.ui.canvas.faces import Line, Span
from roost.ui.canvas.wording import one_line
from roost.ui.checkouts import has_worktree_on_disk, is_worktree_missing
from roost.ui.landing.wording import has_failed, landing_sign
from roost.ui.link import Link
from roost.ui.wording import Sign, and_more

_REVIEWS = {
    ReviewState.REQUIRED: Span(" · review needed"),
    ReviewState.APPROVED: Span(" · approved", "ok"),
    ReviewState.CHANGES_REQUESTED: Span(" · changes requested", "error"),
}
_NAMED_FILES = 12


@dataclass(frozen=True)
class Clash:
    """A conflict, seen from one of its sides."""

    other: str  # a branch
    paths: tuple[str, ...]
    is_with_target: bool

    @property
    def in_words(self) -> str:
        return f"with {self.other}{in_files(self.paths)}"


@dataclass(frozen=True)
class Outlook:
    chat: Chat
    clashes: tuple[Clash, ...] = ()  # the one with its target first
    is_mergeable: bool = False

    @classmethod
    def of(cls, chat: Chat, link: Link) -> "Outlook":
        found = link.conflicts.get(chat.project)
        if not found or not chat.worktree:
            return cls(chat)
        seen = (_seen_from(chat.worktree.path, conflict, link.chats) for conflict in found.conflicts)
        clashes = sorted(filter(None, seen), key=lambda clash: not clash.is_with_target)
        return cls(chat, tuple(clashes), chat.id in found.mergeable)

    @property
    def can_land(self) -> bool:
        chat = self.chat
        is_at_rest = not (chat.status.is_open or chat.is_landing or chat.is_merged)
        has_work = self.is_mergeable or any(clash.is_with_target for clash in self.clashes)
        has_no_target = bool(chat.worktree and not chat.worktree.target)  # so the radar cannot tell
        is_wanted = has_work or (has_no_target and not chat.is_landed)
        return is_at_rest and has_worktree_on_disk(chat) and is_wanted

    @property
    def is_ready(self) -> bool:
        landing, request = self.chat.landing, self.chat.pull_request
        is_faulted = request and (request.checks_failed or request.review is ReviewState.CHANGES_REQUESTED)
        is_held = is_faulted or (landing and has_failed(landing))
        is_finished = self.chat.status is TurnStatus.COMPLETED
        return self.can_land and self.is_mergeable and is_finished and not is_held

    @property
    def sign(self) -> Sign | None:
        """None where the chat's own state says more."""
        chat, landing = self.chat, self.chat.landing
        if chat.status is TurnStatus.RUNNING or is_worktree_missing(chat):
            return None
        if landing and landing.stage.is_open:
            return landing_sign(landing)
        if chat.status.is_open:
            return None
        if chat.is_landed and not self.can_land:
            return Sign(f"Landed {where_landed(chat)}", "git-merge", "ok")
        if landing and has_failed(landing):
            failure = landing_sign(landing)
            brief = {  # their sentences are too long for a card
                LandingStage.CHECK_FAILED: "Not landed: the check failed",
                LandingStage.CONFLICT: f"Not landed: conflict{in_files(landing.conflicts)}",
            }
            return failure._replace(word=one_line(brief.get(landing.stage, failure.word)))
        if chat.status is not TurnStatus.COMPLETED:
            return None
        if self.clashes:
            first, more = self.clashes[0], and_more(len(self.clashes) - 1)
            words = f"Finished · conflicts with {first.other}{more}"
            return Sign(words, "triangle-alert", "error" if first.is_with_target else "waiting")
        return Sign("Finished · merges cleanly", "circle-check", "ok") if self.is_mergeable else None


def where_landed(chat: Chat) -> str:
    if chat.landing and not chat.is_merged:
        return f"on {chat.landing.target}"
    return "by pull request"


def in_files(paths: Iterable[str]) -> str:
    names = list(dict.fromkeys(paths))
    more = and_more(len(names) - _NAMED_FILES)
    return f" in {', '.join(map(one_line, names[:_NAMED_FILES]))}{more}" * bool(names)


def pull_request(request: PullRequest, *, is_stale: bool) -> Line:
    is_open = request.state is PullRequestState.OPEN
    line = [Span(f"PR #{request.number}" + f" {request.state}" * (not is_open))]
    if request.state in (PullRequestState.MERGED, PullRequestState.CLOSED):
        return tuple(line)
    if is_stale:
        return (*line, Span(" · could not be refreshed", "waiting"))
    if request.checks_failed:
        line.append(Span(f" · {counted(request.checks_failed, 'check')} failed", "error"))
    elif request.checks_pending:
        line.append(Span(f" · {counted(request.checks_pending, 'check')} pending", "waiting"))
    elif request.checks_passed:
        line.append(Span(" · checks passed", "ok"))
    return (*line, _REVIEWS[request.review]) if request.review else tuple(line)


def _seen_from(path: str, conflict: Conflict, chats: Mapping[str, Chat]) -> Clash | None:
    trees = [tree for each in conflict.chats if each in chats and (tree := chats[each].worktree)]
    others = [tree.branch for tree in trees if tree.path != path]
    other = conflict.target or next(iter(others), None)
    if not other or len(others) == len(trees):
        return None
    return Clash(other, conflict.paths, bool(conflict.target))
