"""Questions that join the code graph to Git, the plan and memory."""

from typing import Annotated

from roost.model.operations import Operation, ToolCall
from roost.model.operations.planning import WithMemory
from roost.model.plan_reports import Report


class Why(Operation[Report], ToolCall, method="code.why", tool="why", reads=True):
    """Give the commits, tasks and memories behind a symbol."""

    name: Annotated[str, "The symbol.", range(1, 501)]
    memory: WithMemory = True


class DescribeChanges(Operation[Report], ToolCall, method="code.changes", tool="change_impact", reads=True):
    """Give the changed files, and what each of them defines."""
