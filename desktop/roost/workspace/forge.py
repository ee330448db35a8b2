"""Pushing a branch, and its pull request on GitHub through the user's own `gh`."""

import asyncio
from typing import TypeVar

import msgspec

from roost.host.launcher import Launcher
from roost.host.program import Program
from roost.model import limits
from roost.model.errors import ProgramMissing, RoostError
from roost.model.landing import PullRequest, PullRequestState, ReviewState
from roost.workspace.branches import HEADS
from roost.workspace.git import INHERITED, NO_PROMPTS, Git, shown

T = TypeVar("T")

_SIGNED_OUT = 4  # gh's exit code
_QUIET = {"GH_PROMPT_DISABLED": "1", "GH_NO_UPDATE_NOTIFIER": "1", "NO_COLOR": "1"}
_WITHHELD = (*INHERITED, "GH_REPO", "GH_FORCE_TTY", "CLICOLOR_FORCE")  # another repository, or no plain JSON
_PASSED = ("SUCCESS", "NEUTRAL", "SKIPPED")
_PENDING = ("", "PENDING", "EXPECTED", "STALE")
_STATES = {"MERGED": PullRequestState.MERGED, "CLOSED": PullRequestState.CLOSED}
_REVIEWS: dict[str | None, ReviewState] = {
    "REVIEW_REQUIRED": ReviewState.REQUIRED,
    "APPROVED": ReviewState.APPROVED,
    "CHANGES_REQUESTED": ReviewState.CHANGES_REQUESTED,
}


class _Check(msgspec.Struct, rename="camel"):
    """A check run has a name and, once it has ended, a conclusion. A status has a context and a state."""

    name: str = ""
    workflow_name: str = ""
    conclusion: str | None = None
    context: str = ""
    state: str | None = None
    started_at: str | None = None


class _Answer(msgspec.Struct, rename="camel"):
    number: int
    url: str
    state: str
    is_draft: bool
    is_cross_repository: bool
    head_ref_oid: str
    review_decision: str | None
    status_check_rollup: list[_Check] | None


_FIELDS = "--json=" + ",".join(_Answer.__struct_encode_fields__)


async def push(git: Git, remote: str, branch: str) -> None:
    ref = HEADS + branch
    try:
        async with asyncio.timeout(limits.PUSH_SECONDS):
            said = await git.run(
                *("push", "--porcelain", "--set-upstream", "--no-follow-tags", "--", remote, f"{ref}:{ref}"),
                add=NO_PROMPTS | {"LC_ALL": "C"},
            )
    except TimeoutError:
        raise RoostError(f"Pushing to {remote} took more than {limits.PUSH_SECONDS:g} seconds.") from None
    if said.exit_code != 0:
        message = f"Git could not push {branch} to {remote}."
        if "\t[rejected]" in said.text:
            message = f"The push was rejected, because {branch} on {remote} has commits that are not here."
        elif "\t[remote rejected]" in said.text:
            message = f"The remote {remote} rejected the push of {branch}."
        raise RoostError(message, f"{shown(said.text)}\n{said.diagnostic}".strip())


class Forge:
    def __init__(self, launcher: Launcher, folder: str) -> None:
        self._program, self._folder = Program(launcher, "gh"), folder

    async def is_installed(self) -> bool:
        try:
            return bool(await self._program.locate())
        except ProgramMissing:
            return False

    async def find(self, branch: str) -> PullRequest | None:
        """The open one. A stranger's fork may have a branch of the same name."""
        output = await self._run(
            "look for a pull request", "list", f"--head={branch}", "--state=open", _FIELDS
        )
        own = (each for each in _decoded(output, list[_Answer]) if not each.is_cross_repository)
        return next(map(_pull_request, own), None)

    async def create(self, branch: str, target: str, title: str, body: str, *, draft: bool) -> PullRequest:
        output = await self._run(
            "open the pull request",
            *("create", f"--head={branch}", f"--base={target}", f"--title={title}", "--body-file=-"),
            *["--draft"] * draft,
            feed=body.encode(errors="replace"),
        )
        return await self.read(output.decode(errors="replace").strip().rpartition("\n")[2])

    async def read(self, url: str) -> PullRequest:
        output = await self._run("read the pull request", "view", _FIELDS, "--", url)
        return _pull_request(_decoded(output, _Answer))

    async def _run(self, purpose: str, *arguments: str, feed: bytes = b"") -> bytes:
        child = await self._program.start("pr", *arguments, folder=self._folder, add=_QUIET, remove=_WITHHELD)
        try:
            async with asyncio.timeout(limits.GH_SECONDS):
                said = await child.finish(feed)
        except TimeoutError:
            raise RoostError(f"gh did not answer within {limits.GH_SECONDS:g} seconds.") from None
        if said.exit_code == _SIGNED_OUT or (said.exit_code and "HTTP 401" in said.diagnostic):
            raise RoostError("gh is not signed in. Run: gh auth login", said.diagnostic)
        if said.exit_code != 0:
            raise RoostError(f"gh could not {purpose}.", said.diagnostic)
        return said.output


def _decoded(output: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(output, type=kind)
    except msgspec.DecodeError as error:
        raise RoostError("gh gave an answer that Roost cannot read.", str(error)) from error


def _pull_request(answer: _Answer) -> PullRequest:
    # A check that was run again is listed again. One that has not begun has a date in the year 1.
    checks = sorted(
        answer.status_check_rollup or (),
        key=lambda check: (not (check.conclusion or check.state), check.started_at or ""),
    )
    latest = {(it.workflow_name, it.name, it.context): it.conclusion or it.state or "" for it in checks}
    passed, pending = (sum(result in kind for result in latest.values()) for kind in (_PASSED, _PENDING))
    return PullRequest(
        answer.number,
        answer.url,
        _STATES.get(answer.state, PullRequestState.DRAFT if answer.is_draft else PullRequestState.OPEN),
        answer.head_ref_oid,
        _REVIEWS.get(answer.review_decision),
        checks_passed=passed,
        checks_failed=len(latest) - passed - pending,
        checks_pending=pending,
    )
