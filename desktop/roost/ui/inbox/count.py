"""The number on the sidebar's Inbox row."""

from roost.ui.inbox.letters import unread_chats, waiting_decisions
from roost.ui.link import Link
from roost.ui.sidebar import SidebarRow
from roost.ui.widgets.soon import Soon


def keep_count(link: Link, row: SidebarRow) -> None:
    def refresh() -> None:
        waiting, unread = len(waiting_decisions(link)), len(unread_chats(link))
        meaning = f"{waiting} waiting, {unread} unread"
        row.show_count(waiting + unread, "waiting" if waiting else "link", meaning)

    soon = Soon(row, refresh)
    for changed in (link.decisions_changed, link.chat_changed, link.projects_changed):
        changed.connect(soon.ask)
    refresh()
