"""Memory as one chat may use it. What is decided here goes into its running turn's trace."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from roost.model import limits
from roost.model.chats import Access, Chat, first_line
from roost.model.errors import RoostError
from roost.model.memory import Memory, MemoryDecision, Proposal, Scope, Source, Verdict
from roost.model.text import counted, moved_path
from roost.runtime.chats import Chats
from roost.runtime.memory import relevance
from roost.runtime.memory.candidates import candidates
from roost.runtime.memory.records import Blocked, Records, no_such_record
from roost.runtime.memory.writing import file_in, tidy, written
from roost.runtime.roster import Roster
from roost.store import Store

_SUBJECT_LENGTH = 160
_READING = "Reading memory"


@dataclass(frozen=True)
class Selection:
    memories: Sequence[Memory] = ()
    decisions: Sequence[MemoryDecision] = ()

    @property
    def text(self) -> str:
        return relevance.for_a_model(self.memories)


class ChatMemory:
    def __init__(
        self,
        chat: str,
        records: Records,
        store: Store,
        chats: Chats,
        roster: Roster,
        witnesses: Mapping[str, Callable[[MemoryDecision], None]],
    ) -> None:
        self._id = chat
        self._records = records
        self._store = store
        self._chats = chats
        self._roster = roster
        self._witnesses = witnesses

    async def recall(self, query: str, reader: str) -> str:
        selection = await self.select(query, Verdict.RECALLED, f"by {reader}")
        self.note(*selection.decisions)
        return selection.text

    async def remember(self, kind: str, text: str, path: str | None) -> str:
        memory = await self.keep(written(kind, text, Scope.PROJECT, Source.AGENT), path)
        return f"Remembered for this {memory.scope}, with the id {memory.id}."

    async def propose_deletion(self, memory: str, reason: str) -> str:
        self._require_reading()
        found = await self._records.get(memory)
        if not self._may_read(found):
            raise no_such_record(memory)
        proposal = Proposal(self._agent_name, tidy(reason))
        try:
            await self._records.change(memory, lambda old: replace(old, proposal=proposal))
        except Blocked as blocked:
            self.note(MemoryDecision(Verdict.BLOCKED, "Proposing a deletion", blocked.reason))
            raise
        self.note(_about(found, Verdict.PROPOSED, "for deletion"))
        return "The user will decide on the Memory page. Until then the record stays."

    async def select(
        self, text: str, verdict: Verdict, reason: str = "", held: Sequence[str] = ()
    ) -> Selection:
        """What bears on a text and fits the budget, but for the versions that the reader has `held`."""
        if refusal := self._refusal:
            return Selection((), [MemoryDecision(Verdict.BLOCKED, _READING, refusal)])
        await self._records.detect(project := self._chat.project)
        found = await self._store.run(
            lambda db: relevance.relevant(text, *candidates(db, relevance.words_of(text), project, self._id))
        )
        readable = [each for each in found if self._may_read(each)]
        new = [each for each in readable if each.version not in held]
        chosen = relevance.within_budget(new)
        decisions = [_about(each, verdict, reason) for each in chosen]
        for how, number, why in (
            (Verdict.SKIPPED, len(readable) - len(new), "already in the agent's session"),
            (Verdict.SKIPPED, len(new) - len(chosen), "over the budget"),
            (Verdict.BLOCKED, len(found) - len(readable), "from other chats, and this one is isolated"),
        ):
            if number:
                decisions.append(MemoryDecision(how, counted(number, "record"), why))
        return Selection(chosen, decisions)

    async def search(self, query: str, *, by_agent: bool) -> list[Memory]:
        self._require_reading()
        found = await searched(self._records, self._store, query, self._chat.project, self._id)
        found = [each for each in found if self._may_read(each)][: limits.SEARCH_RESULTS]
        if by_agent:
            found = relevance.within_budget(found)
            self.note(*(_about(each, Verdict.RECALLED, f"by {self._agent_name}") for each in found))
        return found

    async def keep(self, memory: Memory, path: str | None = None, *, is_unasked: bool = False) -> Memory:
        """`is_unasked`: an agent wants it, and the user has not agreed."""
        chat = self._chat
        scope = Scope.CHAT if chat.memory.is_isolated else memory.scope
        project = None if scope is Scope.EVERYWHERE else chat.project
        author = self._agent_name if memory.source is Source.AGENT else ""
        try:
            if chat.is_private:
                raise Blocked("this chat is private")
            if is_unasked and chat.access is Access.READ_ONLY:
                raise Blocked("this chat is read-only")
            if author and scope is Scope.EVERYWHERE:
                raise Blocked("only the user can make a record hold everywhere")
            path = file_in(_at_home(path, chat), project)
            memory = replace(memory, task=chat.task.tag if chat.task and project else None)
            kept = await self._records.add(
                replace(memory, scope=scope, project=project, chat=chat.id, author=author, path=path)
            )
        except Blocked as blocked:
            self.note(MemoryDecision(Verdict.BLOCKED, "Storing a record", blocked.reason))
            raise
        is_new = kept.id == memory.id
        self.note(_about(kept, Verdict.STORED) if is_new else _about(kept, Verdict.SKIPPED, "stored already"))
        return kept

    def readable(self, memories: Sequence[Memory]) -> list[Memory]:
        return [] if self._refusal else [each for each in memories if self._may_read(each)]

    def note(self, *decisions: MemoryDecision) -> None:
        if witness := self._witnesses.get(self._id):
            for decision in decisions:
                witness(decision)

    @property
    def _chat(self) -> Chat:
        return self._chats[self._id]

    @property
    def _agent_name(self) -> str:
        names = (agent.info.name for agent in self._roster if agent.info.id == self._chat.agent)
        return next(names, "an agent")

    @property
    def _refusal(self) -> str | None:
        if self._chat.is_private:
            return "this chat is private"
        return None if self._chat.memory.reads_memory else "this chat reads no saved memory"

    def _require_reading(self) -> None:
        if refusal := self._refusal:
            self.note(MemoryDecision(Verdict.BLOCKED, _READING, refusal))
            raise RoostError(f"Memory was not read: {refusal}.")

    def _may_read(self, memory: Memory) -> bool:
        chat = self._chat
        if memory.chat not in (None, chat.id) and (chat.memory.is_isolated or memory.scope is Scope.CHAT):
            return False
        return memory.project in (None, chat.project)


async def searched(
    records: Records, store: Store, query: str, project: str | None, chat: str | None
) -> list[Memory]:
    if not query.strip():
        raise RoostError("Give some words to look for.")
    if project:
        await records.detect(project)
    words = relevance.words_of(query) or query.split()[:1]
    return await store.run(lambda db: relevance.matching(query, *candidates(db, words, project, chat)[:2]))


def _at_home(path: str | None, chat: Chat) -> str | None:
    """A file of its worktree stands for the same one in the user's checkout."""
    tree = chat.worktree
    return (moved_path(path, {tree.path: tree.source}) or path) if path and tree else path


def _about(memory: Memory, verdict: Verdict, reason: str = "") -> MemoryDecision:
    return MemoryDecision(verdict, first_line(memory.text, _SUBJECT_LENGTH), reason, memory.id)
