"""The sidebar's rows for groups."""

from collections.abc import Mapping
from functools import partial

from roost.model.chats import Chat
from roost.model.text import counted
from roost.ui.widgets.entry import Entry
from roost.ui.wording import chevron
from roost.ui.workers.folds import Folds, Heading, Rest
from roost.ui.workers.words import older, owner_name, summary


def group_entry(heading: Heading, folds: Folds, chats: Mapping[str, Chat]) -> Entry:
    group, is_open = heading.group, heading.is_open
    worker = group.terms
    number, sign = counted(len(group.family), "worker"), summary(group.family)
    return Entry(
        number if group.parent else owner_name(worker, chats),
        partial(folds.set_open, group.key, not is_open),
        detail="" if group.parent else f"{len(group.family):,}",
        icon=chevron(is_open),
        key=group.key,
        state=f"{number}: {sign.word}, {'expanded' if is_open else 'collapsed'}",
        end_icon=sign.icon,
        end_tone=sign.tone,
        is_minor=bool(group.parent),
    )


def rest_entry(rest: Rest, folds: Folds) -> Entry:
    show = partial(folds.show_more, rest)
    return Entry(older(rest.number, rest.noun), show, icon="ellipsis", key=rest.key, is_minor=True)
