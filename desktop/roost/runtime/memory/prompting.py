"""What an agent is told from memory with a prompt. The user can read the same in the chat."""

from roost.model.chats import Prompt
from roost.model.memory import Verdict
from roost.model.text import counted
from roost.runtime.live_turn import LiveTurn
from roost.runtime.memory.chat_memory import Selection
from roost.runtime.parts import Parts
from roost.store import memories


async def carry_over(parts: Parts, live: LiveTurn) -> None:
    """For a session that goes on: it still has what it was given before."""
    turn = live.turn
    if not parts.chats[turn.chat].is_private:
        held = await parts.store.run(memories.held, turn.chat, turn.choice.agent, turn.number or 0)
        live.update(memory_held=held)


async def from_memory(parts: Parts, live: LiveTurn, prompt: Prompt) -> Selection:
    if prompt.is_command:
        return Selection()
    about = "\n".join([*(each.name for each in prompt.attachments if each.is_excerpt), prompt.text])
    memory = parts.memories.for_chat(live.turn.chat)
    return await memory.select(about, Verdict.SENT, held=live.turn.memory_held)


def note_told(live: LiveTurn, selection: Selection) -> None:
    for decision in selection.decisions:
        live.note_memory(decision)
    if number := len(selection.memories):
        live.update(memory_held=(*live.turn.memory_held, *(each.version for each in selection.memories)))
        said = f"The agent also gets {counted(number, 'record')} from memory."
        live.recorder.add_notice(said, selection.text)
