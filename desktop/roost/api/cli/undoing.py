"""`roost changes` and `roost undo`."""

import click

from roost.api.cli.verbs import Call, Outcome, table, tell, verb
from roost.model.changes import UndoPlan
from roost.model.errors import RoostError
from roost.model.operations.reviewing import ReadChanges
from roost.model.operations.undoing import PlanUndo, Redo, UndoChanges

_CHAT = click.Argument(["chat"])


def _turn(default: str) -> click.Option:
    return click.Option(["--turn"], type=click.IntRange(1), metavar="N", help=f"From 1. Default: {default}.")


@verb("changes", [_CHAT, _turn("the whole chat")])
async def changes(call: Call, chat: str, turn: int | None) -> Outcome:
    """List the files that a chat has changed."""
    found = await (await call.runtime()).run(ReadChanges(chat, turn and turn - 1))
    rows = (
        (
            f"{file.old_path} → {file.path}" if file.old_path else file.path,
            file.kind,
            "binary" if file.is_binary else f"+{file.added} -{file.removed}",
            "possibly yours" if file.is_possibly_yours else "",
        )
        for file in found.files
    )
    if found.left_out:
        _tell_of("Checkpoints leave these out, so their changes are not listed:", found.left_out)
    return Outcome(found.files, table(rows, f"No {'recorded ' * bool(found.left_out)}file has changed."))


@verb(
    "undo",
    [
        _CHAT,
        _turn("the last one"),
        click.Option(["--file", "path"], metavar="PATH", help="Only this one, from the checkout's top."),
        click.Option(["--keep-mine"], is_flag=True, help="Leave the changes that are possibly yours."),
        click.Option(["--redo"], is_flag=True, help="Take back the chat's last undo."),
    ],
)
async def undo(
    call: Call, chat: str, turn: int | None, path: str | None, keep_mine: bool, redo: bool
) -> Outcome:
    """Undo a turn's changes to files. Later edits are kept, or the undo is refused."""
    if redo and (turn or path or keep_mine):
        raise click.UsageError("--redo takes back the last undo as a whole, and takes no other option.")
    runtime, number = await call.runtime(), turn and turn - 1
    if redo:
        return _outcome(chat, await runtime.run(Redo(chat)), ())
    plan = await runtime.run(PlanUndo(chat, number, path=path))
    kept, confirmed = (plan.possibly_yours, ()) if keep_mine else ((), plan.possibly_yours)
    if confirmed:
        _tell_of("No action of the agent accounts for these, so they are possibly yours:", confirmed)
        if not call.confirm("Undo them too?"):
            raise RoostError("Nothing was undone. Confirm with --yes, or leave them with --keep-mine.")
    done = await runtime.run(UndoChanges(chat, number, path=path, confirmed=confirmed, kept=kept))
    if done.only_copies:
        _tell_of("These stay, since they may hold the only copy of something older:", done.only_copies)
    return _outcome(chat, plan, (*kept, *done.only_copies))


def _tell_of(sentence: str, paths: tuple[str, ...]) -> None:
    tell("\n  ".join([sentence, *paths]))


def _outcome(chat: str, plan: UndoPlan, kept: tuple[str, ...]) -> Outcome:
    paths = {
        "restored": [path for path in plan.restored if path not in kept],
        "deleted": [path for path in plan.deleted if path not in kept],
        "kept": list(dict.fromkeys([*kept, *plan.beyond_reach])),
    }
    rows = ((fate, path) for fate, listed in paths.items() for path in listed)
    return Outcome({"chat": chat, **paths}, table(rows, "Nothing changed."))


VERBS = (changes, undo)
