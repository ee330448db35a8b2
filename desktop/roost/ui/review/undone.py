"""What has been undone of the turn in view. Its diff stays as the turn left it."""

from dataclasses import dataclass

from roost.model.changes import Hunk, Undo
from roost.model.text import counted
from roost.ui.checkouts import has_lost_worktree
from roost.ui.review.patch import HEADER, REMOVED, Patch
from roost.ui.review.watch import ChangesWatch


@dataclass(frozen=True)
class Undone:
    """Of one file."""

    is_whole: bool = False
    hunks: frozenset[Hunk] = frozenset()

    @property
    def in_words(self) -> str:
        return "undone" if self.is_whole else f"{counted(len(self.hunks), 'hunk')} undone" * bool(self.hunks)

    def covers(self, patch: Patch, index: int) -> bool:
        """Lines go by their numbers, since a file that is shown whole has other hunks."""
        if self.is_whole or not self.hunks:
            return self.is_whole
        if patch.marks[index] == HEADER:
            return patch.hunk(index) in self.hunks
        is_old = patch.marks[index] == REMOVED
        number = patch.number(index, is_old)
        spans = (
            (it.old_start, it.old_count) if is_old else (it.new_start, it.new_count) for it in self.hunks
        )
        return any(start <= number < start + length for start, length in spans)

    def covers_all(self, patch: Patch) -> bool:
        changes = patch.first_changes() if self.hunks else []
        return self.is_whole or bool(changes and all(self.covers(patch, at) for at in changes))


NOTHING = Undone()


def undos_of(watch: ChangesWatch) -> list[Undo]:
    """Those that took back some or all of the turn, oldest first."""
    if not (watch.chat and (turn := watch.turn)):
        return []
    return [
        undo for undo in watch.chat.undos if turn.id in (undo.part.turns if undo.part else undo.whole_turns)
    ]


def undone_files(watch: ChangesWatch) -> dict[str, Undone]:
    files = watch.changes.files if watch.changes else ()
    undone: dict[str, Undone] = {}
    for undo in undos_of(watch):
        for path in undo.part.paths if undo.part else (file.path for file in files):
            if undo.part and undo.part.hunk:
                earlier = undone.get(path, NOTHING)
                undone[path] = Undone(earlier.is_whole, earlier.hunks | {undo.part.hunk})
            elif path not in undo.only_copies:
                undone[path] = Undone(is_whole=True)
    return undone


def can_undo(watch: ChangesWatch) -> bool:
    """Whether something of the turn is left to undo."""
    chat, turn, changes = watch.chat, watch.turn, watch.changes
    if not (chat and turn and changes) or turn.is_running or has_lost_worktree(chat):
        return False
    undone = undone_files(watch)
    return not all(undone.get(file.path, NOTHING).is_whole for file in changes.files)
