"""Long-term memory, and the trace of a turn."""

from typing import Annotated

from roost.model.memory import Memory, MemoryKind, Scope
from roost.model.operations import Operation, ToolCall
from roost.model.operations.reading import ChatId, TurnId
from roost.model.plan_reports import Report
from roost.model.trace import Trace

MemoryId = Annotated[str, "A record's id."]
InFolder = Annotated[str | None, "A folder of a trusted project. `chat` takes its place."]
ByAgent = Annotated[bool, "The agent of `chat` asks, and not the user."]
OfProject = Annotated[str | None, "Only what this project's chats may read, by the project's folder."]
OfChat = Annotated[str | None, "Only what came from this chat."]


class Remember(Operation[Memory], method="memory.remember", verb="remember"):
    """Keep something for later chats. Secrets and raw output are refused."""

    text: Annotated[str, "What to keep, in a sentence or a few."]
    kind: Annotated[MemoryKind, "Any but `outcome` and `archive`."] = MemoryKind.FACT
    scope: Annotated[Scope, "Which chats may read it. An isolated chat keeps its own."] = Scope.PROJECT
    path: Annotated[str | None, "A file of the project that it is about."] = None
    folder: InFolder = None
    chat: Annotated[str | None, "The chat that it comes from."] = None
    by_agent: ByAgent = False


class Recall(Operation[list[Memory]], method="memory.recall", verb="recall"):
    """Find the records that share words with a query, the best first."""

    query: Annotated[str, "Some words."]
    folder: InFolder = None
    chat: Annotated[str | None, "Read as this chat may."] = None
    by_agent: ByAgent = False


class RememberAsAgent(Operation[Report], ToolCall, method="memory.note", tool="remember"):
    """Keep something that later work on this project should know. Secrets and raw output are refused."""

    text: Annotated[str, "What to keep, in a sentence or a few."]
    type: Annotated[str, "decision, constraint, convention, preference or fact."] = "fact"
    file: Annotated[str | None, "A file of the project that it is about."] = None


class RecallAsAgent(Operation[Report], ToolCall, method="memory.look_up", tool="recall", reads=True):
    """Find what this project has on record: decisions, constraints, facts and outcomes."""

    query: Annotated[str, "Some words.", range(1, 2001)]


class ListMemories(Operation[list[Memory]], method="memory.list"):
    """List records: those proposed for deletion first, then the newest."""

    words: Annotated[str, "Words that must all occur in its text, file or kind."] = ""
    project: OfProject = None
    chat: OfChat = None


class CountProposals(Operation[int], method="memory.proposals"):
    """Count the records that agents have proposed for deletion."""


class EditMemory(Operation[Memory], method="memory.edit"):
    """Change a record, which then counts as the user's own. What is left out stays as it is."""

    memory: MemoryId
    text: Annotated[str | None, "Its text."] = None
    kind: Annotated[MemoryKind | None, "Its kind."] = None
    scope: Annotated[Scope | None, "Which chats may read it."] = None
    path: Annotated[str | None, "Its file. Empty for none."] = None
    folder: Annotated[str | None, "The project for one that held everywhere."] = None


class Forget(Operation[None], method="memory.forget"):
    """Delete a record. From an agent's command, this only proposes it."""

    memory: MemoryId


class ProposeForgetting(Operation[None], method="memory.propose"):
    """As a chat's agent, ask the user to delete a record."""

    memory: MemoryId
    chat: ChatId
    reason: Annotated[str, "Why it should go."] = ""


class DismissProposal(Operation[None], method="memory.dismiss"):
    """Keep a record that an agent proposed for deletion."""

    memory: MemoryId


class ClearMemory(Operation[int], method="memory.clear"):
    """Delete what came from a chat, what belongs to a project, or everything. Gives the count."""

    scope: Annotated[Scope, "`everywhere` deletes every record."]
    of: Annotated[str | None, "The chat's id, or the project's folder."] = None


class ExportMemory(Operation[str], method="memory.export"):
    """Give records as JSON."""

    project: OfProject = None
    chat: OfChat = None


class SetSwitches(Operation[None], method="memory.switch"):
    """Set the memory switches of a chat, or of a project's new chats. What is left out stays as it is."""

    chat: Annotated[str | None, "A chat's id."] = None
    project: Annotated[str | None, "Without `chat`: a project's folder."] = None
    is_isolated: Annotated[bool | None, "Read nothing that other chats left, and leave them nothing."] = None
    reads_memory: Annotated[bool | None, "False gives its agent no saved memory."] = None


class PlanArchive(Operation[str], method="memory.plan_archive"):
    """Give the summary that deleting a chat would archive. Empty if there is none."""

    chat: ChatId


class ReadTrace(Operation[Trace], method="turns.trace"):
    """Read what a turn did: tools, commands, approvals, changed paths, verification and memory."""

    turn: TurnId
