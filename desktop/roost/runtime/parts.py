"""The concerns that the rest of the runtime builds on."""

from dataclasses import dataclass

from roost.host.folders import Folders
from roost.host.launcher import Launcher
from roost.runtime.chats import Chats
from roost.runtime.checkpoints import Checkpoints
from roost.runtime.decisions import Decisions
from roost.runtime.editors.registry import Editors
from roost.runtime.journal import Journal
from roost.runtime.memory.bank import MemoryBank
from roost.runtime.preferences import Preferences
from roost.runtime.projects import Projects
from roost.runtime.roster import Roster
from roost.runtime.worktrees import Worktrees
from roost.runtime.writers import Writers
from roost.store import Store


@dataclass(frozen=True)
class Parts:
    folders: Folders
    launcher: Launcher
    store: Store
    journal: Journal
    preferences: Preferences
    projects: Projects
    chats: Chats
    decisions: Decisions
    roster: Roster
    worktrees: Worktrees
    writers: Writers
    checkpoints: Checkpoints
    editors: Editors
    memories: MemoryBank
