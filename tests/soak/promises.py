"""What Roost promises after a kill, held against the evidence. Each check gives its breaches."""

import re
import shutil
import sqlite3
import tempfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from roost.model.operations.chatting import ListDecisions
from roost.model.operations.reading import ListChats, ListUnsent, ReadTurns
from tests.soak.evidence import born_in


@dataclass(frozen=True)
class Shown:
    """All that the next start shows of its chats."""

    chats: dict
    turns: dict
    items: dict  # by turn and index
    decisions: list

    @classmethod
    async def read(cls, run):
        chats, turns, items = {chat.id: chat for chat in await run(ListChats())}, {}, {}
        for chat in chats:
            # In this order, since a task that has kept its place may start between the two.
            turns |= {turn.id: turn for turn in await run(ListUnsent(chat))}
            for exchange in await run(ReadTurns(chat, 0, 10**6)):
                turns[exchange.turn.id] = exchange.turn
                items |= {(item.turn, item.index): item for item in exchange.items}
        return cls(chats, turns, items, await run(ListDecisions()))


def database_opens(file):
    """A copy, so that the next start still finds the files as the kill left them."""
    with tempfile.TemporaryDirectory() as folder:
        for part in file.parent.glob(f"{file.name}*"):
            if part.name in (file.name, f"{file.name}-wal"):
                shutil.copy(part, folder)
        try:
            with closing(sqlite3.connect(Path(folder, file.name))) as db:
                yield from (said for (said,) in db.execute("PRAGMA integrity_check") if said != "ok")
                yield from (f"{row} refers to nothing" for row in db.execute("PRAGMA foreign_key_check"))
                db.execute("INSERT INTO words (words) VALUES ('integrity-check')")
        except sqlite3.Error as error:
            yield str(error)


def messages_are_there(evidence, shown):
    prompts = {(item.turn, item.text) for item in shown.items.values() if item.kind == "prompt"}
    prompts |= {(turn.id, turn.prompt.text) for turn in shown.turns.values() if turn.number is None}
    for request, turn in evidence.accepted.values():
        if (turn.id, request.prompt.text) not in prompts:
            yield f"{request.prompt.text[:40]!r} was accepted, and is now in {shown.turns.get(turn.id)}"


def lost_text(evidence, shown):
    """For each item that lacks some of what the client was sent: when those pieces had arrived."""
    for key, pieces in evidence.pieces.items():
        kept, sent, lost = shown.items[key].text if key in shown.items else "", "", []
        for arrival, text in pieces:
            if not kept.startswith(sent := sent + text):
                lost.append(min(arrival, evidence.killed_at))
        if lost:
            yield lost


def text_is_kept(evidence, shown):
    for lost in lost_text(evidence, shown):
        if lost[-1] - lost[0] > 1:
            yield f"{len(lost)} pieces are gone, which took {lost[-1] - lost[0]:.2f} s to stream"


def nothing_runs_twice(evidence):
    for label, times in evidence.commands_run().items():
        if times > evidence.permitted[label]:
            yield f"the command {label} ran {times} times, and was allowed {evidence.permitted[label]} times"
    for label, times in evidence.prompts_received().items():
        if times > 1:
            yield f"the prompt {label} reached an agent {times} times"


def nothing_invites_a_rerun(evidence, shown):
    """A user would repeat what is shown as never sent or never run, and could answer a stale request."""
    ran, received = evidence.commands_run(), evidence.prompts_received()
    for item in shown.items.values():
        is_told = item.status in ("done", "uncertain") or shown.turns[item.turn].status.is_open
        if item.kind == "action" and ran[_label(item.text)] and not is_told:
            yield f"the command {_label(item.text)} ran, and is shown as {item.status}"
    for turn in shown.turns.values():
        if turn.is_held and received[_label(turn.prompt.text)]:
            yield f"the prompt {_label(turn.prompt.text)} reached an agent, and is shown as not sent"
        if turn.status.is_open and not turn.is_task:
            yield f"the turn {_label(turn.prompt.text)} is still {turn.status}"
    for label, times in Counter(_label(turn.prompt.text) for turn in shown.turns.values()).items():
        if times > 1:
            yield f"the prompt {label} is stored {times} times"
    yield from (f"{decision.title} still waits" for decision in shown.decisions)


def fast_forwards(life):
    """A landing's, which is meant to run to its end. The next start waits for it only briefly."""
    found = set()
    for process in born_in(life):
        with suppress(psutil.Error):
            if any(word.startswith("roost.landing=") for word in process.cmdline()):
                found |= {process, *process.children(recursive=True)}
    return found


def no_process_survives(processes):
    for process in processes:
        with suppress(psutil.Error):
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                yield f"{process.cmdline()} is still running"


def _label(text):
    found = re.search(r"n\d+n", text)
    return found and found[0]
