"""The root agent's tools for planning, asking and delegating."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from roost.agents.builtin.tools.act import Act, Tool
from roost.agents.wording import plan_step
from roost.model.chats import Access
from roost.model.decisions import Option, Question, Request, RequestKind
from roost.model.errors import RoostError
from roost.model.items import ActionKind, Detail, ItemKind, ItemStatus
from roost.model.knowledge import Role
from roost.model.reports import ItemReported

_TITLES = {
    Role.GUIDE: "Repository guide",
    Role.CODER: "Coder",
    Role.PLAN_REVIEWER: "Plan reviewer",
    Role.CODE_REVIEWER: "Code reviewer",
}


class Todo(Struct):
    text: str
    status: Literal["pending", "in_progress", "completed"] = "pending"


class SetTodos(Tool):
    """Show the user your to-do list. Give all of it each time."""

    name, kind = "set_todos", None
    todos: Annotated[list[Todo], Meta(max_length=100)]

    async def run(self, act: Act) -> str:
        steps = tuple(plan_step(todo.text, todo.status) for todo in self.todos)
        act.turn.report(ItemReported("todos", ItemKind.PLAN, ItemStatus.DONE, steps=steps))
        return "Shown."


class AskUser(Tool):
    """Ask the user something that only they can decide. They can also answer in their own words."""

    name, kind = "ask_user", None
    question: Annotated[str, Meta(min_length=1)]
    options: Annotated[tuple[str, ...], Meta(max_length=8)] = ()
    multiple: bool = False

    async def run(self, act: Act) -> str:
        question = Question("reply", self.question, "", tuple(map(Option, self.options)), self.multiple)
        answer = await act.ask(Request(RequestKind.QUESTION, questions=(question,)))
        return f"The user answers: {', '.join(answer.replies.get('reply', ()))}"


class Delegate(Tool):
    """Hand a self-contained task to a sub-agent, which sees nothing of this conversation, and get its report.
    The guide explains the repository, the coder makes a change, and the reviewers judge a plan or a change.
    Only the coder can edit or run commands.
    """

    name, kind = "delegate", ActionKind.SUBAGENT
    role: Literal["guide", "coder", "plan-reviewer", "code-reviewer"]
    task: Annotated[str, Meta(min_length=1)]

    def label(self, folder: str) -> str:
        return f"{_TITLES[Role(self.role)]}: {self.task}"

    async def run(self, act: Act) -> str:
        act.show(Detail(input=self.task))
        if Role(self.role) is Role.CODER:
            if act.place.spec.access is Access.READ_ONLY:
                raise RoostError("This chat is read-only, so there is no coder.")
            await act.start()
        report = await act.delegate(Role(self.role), self.task, act.key)
        act.shows_result = False  # its last message is in its card already
        return report or "It finished without a report."
