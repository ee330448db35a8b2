"""Conflicts in the picture. Each branch has room beneath it for one label, from which their lines start."""

from collections.abc import Iterable, Mapping

from roost.model.chats import Chat
from roost.model.landing import Conflict
from roost.ui.canvas.faces import Face, Flag, Picture, Shape
from roost.ui.canvas.outlook import in_files

_NAMED_CONFLICTS = 10


def add_conflicts(picture: Picture, conflicts: Iterable[Conflict], chats: Mapping[str, Chat]) -> None:
    """The label goes under the upper of two branches."""
    lanes = [(lane, tree) for tree in picture.trees for lane in tree.worktree_lanes]
    places = {card: place for place, (lane, _) in enumerate(lanes) for card in lane.cards}
    held: dict[int, list[tuple[Conflict, str]]] = {}  # each with the node at its other end
    for conflict in dict.fromkeys(conflicts):
        if not all(chat in places for chat in conflict.chats):
            continue
        upper, *lower = sorted(places[chat] for chat in conflict.chats)
        tree = lanes[upper][1]
        branches = (tree.checkout.branch, *(lane.branch for lane in tree.worktree_lanes), *tree.bare)
        targets = (key for key in branches if key and picture.faces[key].title == conflict.target)
        end = lanes[lower[0]][0].branch if lower else next(targets, None)
        held.setdefault(upper, []).append((conflict, end or tree.project))
    for place, own in sorted(held.items()):
        branch = lanes[place][0].branch
        assert branch
        rivals = tuple(end for conflict, end in own if not conflict.target)
        target = next((end for conflict, end in own if conflict.target), None)
        picture.flags.append(flag := Flag(f"{branch}\0conflicts", branch, rivals, target))
        picture.faces[flag.key] = _face([conflict for conflict, _ in own], chats)


def _face(conflicts: list[Conflict], chats: Mapping[str, Chat]) -> Face:
    def in_full(conflict: Conflict) -> str:
        sides = [tree.branch for chat in conflict.chats if (tree := chats[chat].worktree)]
        return " and ".join(filter(None, (*sides, conflict.target))) + f" conflict{in_files(conflict.paths)}"

    target = conflicts[0].target
    # Its lines tell how many there are. A number here would be read as so many in the first file.
    opening = "conflicts" if conflicts[1:] else "conflict" + f" with {target}" * bool(target)
    paths = dict.fromkeys(path for conflict in conflicts for path in conflict.paths)
    names = [path.rpartition("/")[2] for path in paths]
    title = opening + (f"{in_files(names[:1])} +{len(names) - 1:,} files" if names[2:] else in_files(names))
    more = f"\nand {len(conflicts) - _NAMED_CONFLICTS} more" * (len(conflicts) > _NAMED_CONFLICTS)
    note = "\n".join(map(in_full, conflicts[:_NAMED_CONFLICTS])) + more
    return Face(Shape.FLAG, title, "triangle-alert", "error", note=note)
