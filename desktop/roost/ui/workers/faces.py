"""The canvas's nodes for groups."""

from functools import partial

from roost.model.text import counted
from roost.ui.canvas.faces import MORE, Deed, Face, Shape, Span
from roost.ui.link import Link
from roost.ui.wording import chevron
from roost.ui.workers.actions import WorkerActions
from roost.ui.workers.folds import Folds, Heading, Rest
from roost.ui.workers.words import older, owner_name, tally


def group_face(heading: Heading, link: Link, workers: WorkerActions) -> Face:
    group, is_open = heading.group, heading.is_open
    worker = group.terms
    number, signs = counted(len(group.family), "worker"), tally(group.family)
    status = [] if group.parent else [Span(number)]
    for sign in signs:
        status += (*[Span(" · ")] * bool(status), Span(sign.word, sign.tone))
    deeds = []
    if any(chat.status.is_open for chat in group.family):
        deeds.append(Deed("Cancel all", lambda _: link.do(workers.cancel(group.workers)), "S", "ban"))
    if not all(chat.status.is_open for chat in group.family):
        clean_up = partial(workers.clean_up_group, group)
        deeds.append(Deed("Clean up workers…", lambda _: link.do(clean_up()), "Del", "brush-cleaning"))
    return Face(
        Shape.GROUP,
        number if group.parent else owner_name(worker, link.chats),
        chevron(is_open),
        status=tuple(status),
        deeds=(*deeds, Deed(MORE, partial(workers.show_menu, group), icon="ellipsis")),
        note="Expanded" if is_open else "Collapsed",
        open=partial(workers.folds.set_open, group.key, not is_open),
    )


def rest_face(rest: Rest, folds: Folds) -> Face:
    title = older(rest.number, rest.noun)
    return Face(Shape.FOLD, title, "ellipsis", "dim", open=partial(folds.show_more, rest))
