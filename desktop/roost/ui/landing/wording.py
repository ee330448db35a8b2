"""The words, icons and tones for a landing and a pull request."""

from roost.model.landing import Landing, LandingStage, PullRequest, PullRequestState, ReviewState
from roost.model.text import counted
from roost.ui.theme.colors import Token
from roost.ui.wording import Sign

_DOINGS = {
    LandingStage.QUEUED: "waiting for its turn",
    LandingStage.COMMITTING: "committing what is uncommitted",
    LandingStage.REPLAYING: "putting the work on its tip",
    LandingStage.SETTING_UP: "running the set-up",
    LandingStage.CHECKING: "running the check",
    LandingStage.MOVING: "moving it forward",
}
_STATES = {
    PullRequestState.DRAFT: "is a draft",
    PullRequestState.OPEN: "is open",
    PullRequestState.MERGED: "is merged",
    PullRequestState.CLOSED: "is closed",
}
_REVIEWS = {
    ReviewState.REQUIRED: "review required",
    ReviewState.APPROVED: "approved",
    ReviewState.CHANGES_REQUESTED: "changes requested",
}


def landing_sign(landing: Landing) -> Sign:
    stage, target = landing.stage, landing.target
    if stage.is_open:
        return Sign(f"Landing on {target}: {_DOINGS[stage]}…", "loader-circle", "link")
    if stage is LandingStage.LANDED:
        commit = f" as {landing.commit[:7]}" if landing.commit else ""
        return Sign(f"Landed on {target}{commit}.", "circle-check", "ok")
    why = landing.problem.message if landing.problem else "The landing was cancelled."
    if stage is LandingStage.CANCELLED:
        return Sign(why, "circle-pause")
    return Sign(f"Not landed. {why}", "circle-x", "error")


def has_failed(landing: Landing) -> bool:
    return landing.stage.can_be_mended or landing.stage is LandingStage.REFUSED


def pull_request_sign(request: PullRequest) -> Sign:
    checks = {
        "failed": request.checks_failed,
        "pending": request.checks_pending,
        "passed": request.checks_passed,
    }
    facts = [
        f"Pull request #{request.number} {_STATES[request.state]}",
        *(f"{counted(number, 'check')} {word}" for word, number in checks.items() if number),
        *([_REVIEWS[request.review]] if request.review else []),
    ]
    needs_work = request.checks_failed or request.review is ReviewState.CHANGES_REQUESTED
    tone: Token = "ok" if request.state is PullRequestState.MERGED else "waiting" if needs_work else "dim"
    return Sign(" · ".join(facts), "git-pull-request", tone)
