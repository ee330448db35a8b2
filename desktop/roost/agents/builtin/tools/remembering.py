"""The root agent's tools for long-term memory."""

from typing import Annotated, Literal

from msgspec import Meta

from roost.agents.builtin.tools.act import Act, Tool
from roost.model.decisions import Request, RequestKind
from roost.model.items import ActionKind
from roost.model.knowledge import Memories, Role


class Recall(Tool):
    """Search what is remembered of this user and project."""

    name, kind = "recall", ActionKind.SEARCH
    query: Annotated[str, Meta(min_length=1)]

    def label(self, folder: str) -> str:
        return f"Recall {self.query}"

    async def run(self, act: Act) -> str:
        return await _memories(act).recall(self.query, Role.ROOT) or "Nothing was found."


class Remember(Tool):
    """Keep one lasting sentence for later chats, if the user agrees. Never a secret, or a tool's output."""

    name, kind = "remember", ActionKind.TOOL
    text: Annotated[str, Meta(min_length=1)]
    type: Literal["preference", "fact", "convention", "constraint", "decision"]
    path: Annotated[str, Meta(description="The file that it is about, if any.")] = ""

    def label(self, folder: str) -> str:
        return f"Remember a {self.type}"

    async def run(self, act: Act) -> str:
        about = f" about {self.path}" if self.path else ""
        await act.ask(Request(RequestKind.TOOL, f"memory, to keep this {self.type}{about}: {self.text}"))
        await act.start()
        return await _memories(act).remember(self.type, self.text, self.path or None)


class ProposeForgetting(Tool):
    """Suggest that a remembered record is wrong or outdated. Only the user can delete it."""

    name, kind = "propose_forgetting", ActionKind.TOOL
    id: str
    reason: str

    def label(self, folder: str) -> str:
        return f"Propose to forget {self.id}"

    async def run(self, act: Act) -> str:
        await act.start()
        return await _memories(act).propose_deletion(self.id, self.reason)


def _memories(act: Act) -> Memories:
    assert act.place.spec.memories  # these tools are offered only with it
    return act.place.spec.memories
