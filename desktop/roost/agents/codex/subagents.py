"""The sub-agents of one conversation. Each is a thread of its own, shown as one action."""

from dataclasses import replace

from roost.agents.codex import wire
from roost.agents.shapes import text_at
from roost.agents.wording import one_line
from roost.model.items import ActionKind, Detail, ItemKind, ItemStatus
from roost.model.reports import ItemReported, Report

# States that a sub-agent can reach without ending a turn.
_GONE = {"errored": ItemStatus.FAILED, "notFound": ItemStatus.FAILED, "shutdown": ItemStatus.INTERRUPTED}


class Subagents:
    def __init__(self) -> None:
        self.cards: dict[str, ItemReported] = {}  # by thread
        self.working: set[str] = set()

    def parent_of_items(self, thread: str) -> str | None:
        return self.cards[thread].key if thread in self.cards else None

    def on_item(self, item: wire.Item, key: str, parent: str | None) -> list[Report]:
        """Older models start one with a tool call. Newer ones only announce it, and hide its prompt."""
        if item.tool == "spawnAgent":
            threads, text = item.receiver_thread_ids or [], item.prompt
        elif item.kind == "started" and item.agent_thread_id:
            threads, text = [item.agent_thread_id], (item.agent_path or "").rpartition("/")[2]
        else:
            states = {
                thread: text_at(state, "status") for thread, state in (item.agents_states or {}).items()
            }
            gone = [thread for thread in self.working if states.get(thread) in _GONE]
            return [report for thread in gone for report in self.move(thread, _GONE[states[thread]])]
        status = ItemStatus.FAILED if item.status == "failed" else ItemStatus.RUNNING
        text = one_line(text or "Sub-agent")
        card = ItemReported(
            key, ItemKind.ACTION, status, text, parent, ActionKind.SUBAGENT, detail=Detail(item.prompt or "")
        )
        new = [thread for thread in threads if thread not in self.cards]
        self.cards |= dict.fromkeys(new, card)
        self.working.update(new)
        return [card] if new or not threads else []

    def move(self, thread: str, status: ItemStatus) -> list[Report]:
        """The whole card is reported, since a later turn can wake a sub-agent again."""
        if status.is_open:
            self.working.add(thread)
        else:
            self.working.discard(thread)
        return [replace(self.cards[thread], status=status)]
