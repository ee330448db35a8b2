"""The slash commands of the plan and the code graph, in words."""

from roost.model.operations.planning import Topic

DESCRIPTIONS = {
    Topic.BRIEF: "Give all that is needed to work on a task",
    Topic.NEXT: "Show the plan's next eligible task",
    Topic.STATUS: "Show the plan's tasks by wave",
    Topic.TASK: "Show a task's criteria, symbols, paths and commits",
    Topic.CONTEXT: "Gather the code that matters for a topic",
    Topic.SEARCH: "Find definitions in the code graph",
    Topic.IMPACT: "Show what depends on a symbol or a file",
    Topic.WHY: "Show a symbol's commits, tasks and decisions",
    Topic.CHANGES: "List the changed files, with what each defines",
    Topic.TESTS: "List the tests that a symbol or a file affects",
    Topic.CHECK: "Lint the plan, and run a task's checks",
    Topic.GUARD: "List the changes outside the task's paths",
    Topic.IMPLEMENTED: "Mark a task as awaiting qualification",
    Topic.DONE: "Mark a task done, if its checks pass",
    Topic.HANDOFF: "Leave notes for whoever is next, and release the task",
}
NEED_AN_ARGUMENT = (Topic.CONTEXT, Topic.SEARCH, Topic.WHY, Topic.HANDOFF)
RUN_THE_CHECKS = (Topic.CHECK, Topic.DONE)
