"""The plan in a project's `spec/` folder. Most of these are also tools of `roost mcp`."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated

from roost.model.chats import AUTOMATIC, Card, Choice, Turn
from roost.model.kvx import KvxFile
from roost.model.operations import Operation, ToolCall
from roost.model.operations.chatting import Folder
from roost.model.operations.reading import ChatId
from roost.model.plan_reports import Linted, Moved, NextTask, Qualification, Report, Strays, TaskTrace
from roost.model.plans import Board, Mode
from roost.model.text import printable

_NAME = range(1, 201)
_NOTE = range(601)

TaskId = Annotated[str, "A task's id, such as 1.2.", _NAME]
OwnTask = Annotated[str | None, "A task's id. Default: the one that you have claimed.", _NAME]
WithMemory = Annotated[bool, "False leaves saved memory out."]
Who = Annotated[Choice, "The agent, model, effort and mode."]


class Topic(StrEnum):
    """Each is a slash command."""

    BRIEF = "brief"
    NEXT = "next"
    STATUS = "status"
    TASK = "task"
    CONTEXT = "context"
    SEARCH = "search"
    IMPACT = "impact"
    WHY = "why"
    CHANGES = "changes"
    TESTS = "tests"
    CHECK = "check"
    GUARD = "guard"
    IMPLEMENTED = "implemented"
    DONE = "done"
    HANDOFF = "handoff"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ByHolder(ToolCall):
    agent: Annotated[str, "Your name on a claim. A chat of Roost's needs none.", _NAME] = "an agent"

    @property
    def holder(self) -> str:
        return printable(" ".join(self.agent.split()))


class ReadBoard(Operation[Board], method="plan.board"):
    """Read the plan from the disk, with its claims and what can start."""

    folder: Folder


class InspectKvx(Operation[KvxFile], method="plan.inspect"):
    """Parse and lint the text of a kvx file, saved or not."""

    path: Annotated[str, "The file's full path."]
    text: Annotated[str, "Its text."]


class PlanStatus(Operation[Report], ToolCall, method="plan.status", tool="spec_status", reads=True):
    """Give the plan's tasks by wave, each with its status and who holds it."""


class LintPlan(Operation[Linted], ToolCall, method="plan.lint", tool="spec_lint", reads=True):
    """Give the plan's errors and warnings, each with its file and line."""


class FindNext(Operation[NextTask], ToolCall, method="plan.next", tool="spec_next", reads=True):
    """Give the next eligible task: pending, with all that it requires met, and of the lowest wave."""


class TraceTask(Operation[TaskTrace], ByHolder, method="plan.trace", tool="spec_trace", reads=True):
    """Give a task's criteria, symbols, touched paths, tagged commits and memories."""

    id: OwnTask = None
    memory: WithMemory = True


class Brief(Operation[Report], ByHolder, method="plan.brief", tool="brief", reads=True):
    """Give all that is needed to work on a task. Without one, how the plan stands."""

    id: OwnTask = None
    memory: WithMemory = True


class StartTask(Operation[Moved], ByHolder, method="plan.start", tool="spec_start"):
    """Claim a task and mark it in progress. Doing so again renews your claim."""

    id: TaskId


class CheckTask(Operation[Qualification], ByHolder, method="plan.check", tool="check"):
    """Run a task's verify_cmd and graph checks, and leave its status as it is."""

    id: OwnTask = None


class MarkImplemented(Operation[Qualification], ByHolder, method="plan.implemented", tool="spec_implemented"):
    """In prod and parallel mode: mark a task as awaiting qualification, if its graph checks pass."""

    id: OwnTask = None


class MarkDone(Operation[Qualification], ByHolder, method="plan.done", tool="spec_done"):
    """Mark a task done, if its verify_cmd and graph checks pass. Otherwise give the checks that fail."""

    id: OwnTask = None


class ForceTask(Operation[Moved], method="plan.force"):
    """For the user alone: start a task, or mark it done, in spite of the rules and without its checks."""

    folder: Folder
    id: TaskId
    done: Annotated[bool, "False starts it."] = True


class ReleaseTask(Operation[Moved], ByHolder, method="plan.release", tool="spec_release"):
    """Give up a claim. A task in progress is pending again."""

    id: OwnTask = None


class HandOff(Operation[Moved], ByHolder, method="plan.handoff", tool="handoff"):
    """Leave notes for whoever takes a task next, and release it."""

    id: OwnTask = None
    done: Annotated[str, "What is finished.", _NOTE] = ""
    next: Annotated[str, "What is left.", _NOTE] = ""
    blocked: Annotated[str, "What is in the way.", _NOTE] = ""


class Guard(Operation[Strays], ToolCall, method="plan.guard", tool="guard", reads=True):
    """List the changed paths outside the `touches` of the tasks in progress here. It only advises."""


class CreatePlan(Operation[Report], ToolCall, method="plan.new", tool="spec_new"):
    """Make spec/FEATURE/spec.kvx, and spec/workflow.kvx if there is none, and make that feature active."""

    feature: Annotated[str, "A name of letters, digits, - and _.", range(1, 81)]
    intro: Annotated[str, "Its goal, in a sentence.", range(2001)] = ""
    mode: Annotated[Mode, "For a new workflow."] = Mode.STANDARD


class AddTask(Operation[Moved], ToolCall, method="plan.add", tool="spec_add"):
    """Add a pending task to the plan. Every other byte of the file stays."""

    title: Annotated[str, "What it achieves.", range(1, 301)]
    id: Annotated[str | None, "Default: the next number.", _NAME] = None
    wave: Annotated[int | None, "Lower ones come first. Default: after what it requires.", range(10_000)] = (
        None
    )
    requires: Annotated[tuple[str, ...], "Tasks that must be done first."] = ()
    symbols: Annotated[tuple[str, ...], "Names that must be defined afterwards."] = ()
    touches: Annotated[tuple[str, ...], "Paths, folders or globs that it must change, and no others."] = ()
    verify_cmd: Annotated[str, "A shell command that must pass, on one line."] = ""
    do: Annotated[tuple[str, ...], "Its steps."] = ()
    reqs: Annotated[tuple[str, ...], "Existing criteria that it meets, such as 3.2."] = ()
    criteria: Annotated[tuple[str, ...], "New ones, which become a requirement of their own."] = ()


class DraftPlan(Operation[Turn], method="plan.draft"):
    """Have an agent draft a plan from a goal, in a new chat."""

    folder: Folder
    goal: Annotated[str, "What the plan is to achieve."]
    choice: Who = AUTOMATIC


class StartAgent(Operation[Turn], method="plan.start_agent"):
    """Claim a task for a new chat, which begins with the task's brief."""

    folder: Folder
    id: TaskId
    choice: Who = AUTOMATIC
    worktree: Annotated[bool, "Work in a worktree: that of the last handoff, or else a new one."] = False


class StartInTerminal(Operation[None], method="plan.start_in_terminal"):
    """Open a terminal on `roost plan work`."""

    folder: Folder
    id: TaskId
    agent: Annotated[str, "An agent that has a terminal program."]


class ScriptForTask(Operation[str], method="plan.script"):
    """Write a script, for one use, that runs an agent's own program with a task's brief. Gives its path."""

    folder: Folder
    id: TaskId
    agent: Annotated[str, "An agent that has a terminal program."]


class RunPlan(Operation[None], method="plan.run"):
    """Feed eligible tasks to the queue, each in a worktree, and land those that qualify."""

    folder: Folder
    choice: Who = AUTOMATIC


class StopPlan(Operation[None], method="plan.stop"):
    """Start and land no further task. The chats that are at work go on."""

    folder: Folder


class Consult(Operation[Card], method="plan.consult"):
    """Carry out a slash command of the plan or the graph. Put the card in a prompt for the agent."""

    topic: Annotated[Topic, "The command."]
    argument: Annotated[str, "What follows it: a task, a name, a query or a handoff's notes."] = ""
    chat: Annotated[str | None, "The chat that it is typed in."] = None
    folder: Annotated[str | None, "Without a chat: a trusted project."] = None
    private: Annotated[bool, "Without a chat: the card is for a new one that is private."] = False


class HandToAgent(Operation[Turn], method="plan.hand_to_agent"):
    """Send a chat the checks that its task last failed."""

    chat: ChatId
