"""The checkpoints round one writing turn. Without them the turn goes on, and cannot be undone."""

import json
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from roost.model import limits
from roost.model.changes import Checkpoint, Step
from roost.model.chats import Access, Prompt
from roost.model.errors import RoostError
from roost.model.items import ActionKind, Detail, Item
from roost.runtime.live_turn import LiveTurn
from roost.runtime.parts import Parts
from roost.store import queries
from roost.workspace.checkpoints.attribution import accounted_for
from roost.workspace.checkpoints.comparing import measured
from roost.workspace.git import Git
from roost.workspace.status import listed

TOLD_PATHS = 50  # of those that were put back
_LOOKED_BACK = 10  # turns, for what the user has been told already


async def open_step(parts: Parts, live: LiveTurn) -> None:
    chat = parts.chats[live.turn.chat]
    if live.turn.access is not Access.WRITE or not (checkout := await parts.checkpoints.locate(chat)):
        return
    await parts.checkpoints.settled(chat)
    try:
        before = await parts.checkpoints.take(chat.id, checkout)
    except RoostError as error:
        _give_up(live, error)
        return
    live.update(step=Step(before))
    if before.left_out:
        number = live.turn.number or 0
        earlier = await parts.store.read(queries.started_turns, chat.id, number - _LOOKED_BACK, number)
        ends = (turn.step.after for turn in earlier if turn.step)
        _name_left_out(live, before, {path for end in ends if end for path in end.left_out})
    await parts.journal.settled()  # a crash must find it


async def close_step(parts: Parts, live: LiveTurn) -> None:
    if not live.turn.step:
        return
    chat, before = parts.chats[live.turn.chat], live.turn.step.before
    try:
        if not (checkout := await parts.checkpoints.locate(chat)):
            raise RoostError(f"{chat.folder} is no longer in a Git repository.")
        git, after = Git(parts.launcher, checkout), await parts.checkpoints.take(chat.id, checkout)
        step, changes = await measured(git, before, after)
        actions = await _actions_of(parts, live) if changes else []
        accounted = await accounted_for(git, before, changes, actions, Path(chat.folder))
    except RoostError as error:
        _give_up(live, error)
        return
    live.update(step=replace(step, accounted=accounted))
    _name_left_out(live, after, before.left_out)


def with_put_back(live: LiveTurn, prompt: Prompt, paths: Sequence[str]) -> Prompt:
    """Or the agent would build on edits that are gone."""
    lines = [f"- {json.dumps(path, ensure_ascii=False)}" for path in paths[:TOLD_PATHS]]
    lines += ["- and more"] if len(paths) > TOLD_PATHS else []
    told = "\n".join(
        [
            "Since your last turn, the user has put these files back to an earlier state, by undo or redo.",
            "Read them again before you rely on them. The paths are from the top of the checkout.",
            *lines,
        ]
    )
    live.recorder.add_notice("The agent is told which files were put back.", told)
    return replace(prompt, text=f"{told}\n\n{prompt.text}")


async def _actions_of(parts: Parts, live: LiveTurn) -> list[tuple[Item, Detail]]:
    items = [item for item in live.recorder.items() if item.action in (ActionKind.EDIT, ActionKind.COMMAND)]
    await parts.journal.settled()
    return await parts.store.run(
        lambda db: [(item, replace(queries.detail(db, item.turn, item.index), output="")) for item in items]
    )


def _give_up(live: LiveTurn, error: RoostError) -> None:
    live.update(step=None)
    live.recorder.add_notice(
        "Roost could not take a checkpoint, so this turn cannot be undone.",
        f"{error.problem.message}\n{error.problem.diagnostic}".strip(),
    )


def _name_left_out(live: LiveTurn, checkpoint: Checkpoint, named: Collection[str]) -> None:
    if new := [path for path in checkpoint.left_out if path not in named]:
        size = limits.CHECKPOINT_FILE_BYTES // limits.MIB
        live.recorder.add_notice(
            f"Undo does not cover {listed(new)}. Checkpoints leave out files over {size} MiB, "
            "unreadable ones and other repositories.",
            "\n".join(new),
        )
