"""Turns projects, chats and what the survey found into the picture."""

from dataclasses import replace
from functools import partial

from roost.model.chats import Chat, Project
from roost.model.errors import Problem
from roost.model.worktrees import Branch, Repository, Worktree, WorktreeState
from roost.ui.canvas import wording
from roost.ui.canvas.cards import Cards
from roost.ui.canvas.conflicts import add_conflicts
from roost.ui.canvas.faces import Deed, Face, Picture, Shape, dotted
from roost.ui.canvas.layout import FOLD_HEIGHT, GROUP_HEIGHT, Lane, Tree, Twig
from roost.ui.canvas.outlook import Outlook, where_landed
from roost.ui.canvas.survey import Survey
from roost.ui.chat.actions import ChatActions
from roost.ui.chat_list import named_projects
from roost.ui.checkouts import has_worktree_on_disk
from roost.ui.link import Link
from roost.ui.workers.faces import group_face, rest_face
from roost.ui.workers.folds import Heading, Line
from roost.ui.workers.groups import Groups

_READING = dotted("Reading Git…")


def describe(link: Link, survey: Survey, actions: ChatActions, *, is_list: bool) -> Picture:
    """The list has no folds, so it gets every worker."""
    picture, chats = Picture(), survey.chats
    for name, project in named_projects(link):
        own = [chat for chat in chats if chat.project == project.folder]
        _ProjectPart(picture, name, project, link, survey, actions).add(own, is_list=is_list)
    shown = picture.faces
    chats = [chat for chat in chats if chat.id in shown]
    picture.waits = [(parent, chat.id) for chat in chats for parent in chat.waits_for if parent in shown]
    add_conflicts(
        picture, (each for found in link.conflicts.values() for each in found.conflicts), link.chats
    )
    if chats:
        picture.foremost = min(chats, key=lambda chat: (wording.urgency(chat), -chat.created_at)).id
    return picture


class _ProjectPart:
    def __init__(
        self, picture: Picture, name: str, project: Project, link: Link, survey: Survey, actions: ChatActions
    ) -> None:
        self._picture, self._name, self._folder = picture, name, project.folder
        self._link, self._survey, self._actions = link, survey, actions
        self._is_read = project.folder in survey.repositories
        found = survey.repositories.get(project.folder)
        self._problem = found if isinstance(found, Problem) else None
        self._git = found if isinstance(found, Repository) else None
        self._branches = {branch.name: branch for branch in self._git.branches} if self._git else {}
        self._cards = Cards(picture, name, self._branches, link, survey, actions)
        self._twigs: dict[str, tuple[Twig, ...]] = {}
        self._heights: dict[str, int] = {}
        self._lane_faces: dict[str, Face | None] = {}  # by a worktree's path, or nothing for the checkout

    def add(self, chats: list[Chat], *, is_list: bool) -> None:
        in_lanes = chats if is_list else [chat for chat in chats if not chat.worker]
        by_worktree: dict[str, list[Chat]] = {}
        for chat in in_lanes:
            by_worktree.setdefault(chat.worktree.path if chat.worktree else "", []).append(chat)
        at_home = by_worktree.pop("", [])
        is_in_use = any(not chat.worktree for chat in chats)  # or else its branch is not read
        checkout = self._lane("", self._checkout_face() if is_in_use else None, at_home)
        worktrees = tuple(
            self._lane(path, self._worktree_face(each[0].worktree, each), each)
            for path, each in by_worktree.items()
            if each[0].worktree
        )
        if not is_list:
            checkout = replace(checkout, cards=self._with_groups(at_home, in_lanes, Groups(chats)))
        if not chats:
            checkout = Lane(None, (self._put("vacancy", self._vacancy_face()),))
        elif not checkout.cards:
            checkout = Lane(None, ())
        project = self._put("project", self._project_face())
        tree = Tree(project, checkout, worktrees, twigs=self._twigs, heights=self._heights)
        self._picture.trees.append(self._with_other_branches(tree, chats))

    def _put(self, name: str, face: Face) -> str:
        self._picture.faces[key := f"{self._folder}\0{name}"] = face
        return key

    def _lane(self, path: str, face: Face | None, chats: list[Chat]) -> Lane:
        self._lane_faces[path] = face
        for chat in chats:
            self._cards.add(chat, face)
        return Lane(self._put(f"lane {path}", face) if face else None, tuple(chat.id for chat in chats))

    def _with_groups(self, at_home: list[Chat], owners: list[Chat], groups: Groups) -> tuple[str, ...]:
        """Hangs workers under their owners. Gives the checkout's cards, with the groups that stand alone."""
        folds = self._actions.workers.folds
        for owner in owners:
            if twigs := tuple(map(self._twig, folds.under(owner, groups))):
                self._twigs[owner.id] = twigs
        began, head = {chat.id: chat.created_at for chat in at_home}, ""
        for line in folds.alone(self._folder, groups):
            twig = self._twig(line)
            if line.depth:
                self._twigs[head] = (*self._twigs.get(head, ()), twig)
            else:
                head = twig.key
                began[head] = line.what.group.workers[-1].created_at if isinstance(line.what, Heading) else 0
        return tuple(sorted(began, key=began.__getitem__))

    def _twig(self, line: Line) -> Twig:
        faces, workers = self._picture.faces, self._actions.workers
        if isinstance(what := line.what, Chat):
            if not (worktree := what.worktree) or worktree.path in self._lane_faces:
                self._cards.add(what, self._lane_faces[worktree.path if worktree else ""])
                return Twig(what.id, line.depth)
            lane = self._lane(worktree.path, self._worktree_face(worktree, [what]), [what])
            return Twig(what.id, line.depth, lane.branch)
        if isinstance(what, Heading):
            key = what.group.key
            faces[key], self._heights[key] = group_face(what, self._link, workers), GROUP_HEIGHT
            return Twig(key, line.depth)
        faces[what.key], self._heights[what.key] = rest_face(what, workers.folds), FOLD_HEIGHT
        return Twig(what.key, line.depth)

    def _with_other_branches(self, tree: Tree, chats: list[Chat]) -> Tree:
        if not self._git:
            return tree
        shown = {self._git.head, *(chat.worktree.branch for chat in chats if chat.worktree)}
        others = [branch for name, branch in self._branches.items() if name not in shown]
        is_head_folded = not self._git.is_detached and self._git.head not in self._branches
        if not (number := len(others) + self._git.folded - is_head_folded):
            return tree
        is_open = self._folder in self._survey.unfolded and not self._git.folded
        noun = "branch" if number == 1 else "branches"
        title = f"Hide {number:,} {noun}" if is_open else f"{number:,} more {noun}"
        toggle = partial(self._survey.toggle_fold, self._folder)
        fold = Face(Shape.FOLD, title, "chevron-up" if is_open else "chevron-down", "dim", open=toggle)
        bare = (self._put(f"branch {each.name}", _branch_face(each)) for each in others if is_open)
        return replace(tree, bare=tuple(bare), fold=self._put("fold", fold))

    def _project_face(self) -> Face:
        face = Face(Shape.PROJECT, self._name, "folder-git-2" if self._git else "folder", note=self._folder)
        if self._problem:
            again = Deed("Read Git again", lambda _: self._read_again(), "R", "refresh-cw")
            status = dotted("Git cannot be read", tone="error")
            return replace(face, status=status, note=self._problem.message, deeds=(again,))
        if self._git:
            return replace(face, status=wording.head(self._git), deeds=self._project_deeds())
        return replace(face, status=dotted("not in Git") if self._is_read else _READING)

    def _project_deeds(self) -> tuple[Deed, ...]:
        def clean_up(_: object) -> None:
            self._link.do(self._actions.work.clean_up(self._folder))

        own = (chat for chat in self._link.chats.values() if chat.project == self._folder)
        deed = Deed("Clean up worktrees…", clean_up, "C", "brush-cleaning")
        return (deed,) * any(map(has_worktree_on_disk, own))

    def _read_again(self) -> None:
        self._link.do(self._survey.read(self._folder))

    def _checkout_face(self) -> Face | None:
        if not (git := self._git):
            return None
        if git.is_detached:
            status = dotted("detached HEAD", "uncommitted" * git.has_uncommitted)
            return Face(Shape.BRANCH, git.head, "git-commit-horizontal", status=status)
        if not git.has_commits:
            status = dotted("no commits yet", "uncommitted" * git.has_uncommitted)
            return Face(Shape.BRANCH, git.head, "git-branch", status=status)
        if branch := self._branches.get(git.head):
            return _branch_face(branch)
        return Face(Shape.BRANCH, git.head, "git-branch", status=_READING)

    def _worktree_face(self, worktree: Worktree, chats: list[Chat]) -> Face:
        face = Face(Shape.BRANCH, worktree.branch, "git-branch", note=worktree.path)
        if worktree.state is WorktreeState.PLANNED:
            return replace(face, status=dotted("not created yet"))
        if worktree.state is WorktreeState.REMOVED:
            return replace(face, status=dotted("landed", "worktree removed"), note="")
        settled = (chat for chat in chats if chat.is_landed and not Outlook.of(chat, self._link).can_land)
        landed = next(settled, None)
        if landed and not any(chat.status.is_open for chat in chats):
            return replace(face, status=dotted(f"landed {where_landed(landed)}"))
        if branch := self._branches.get(worktree.branch):
            return _branch_face(branch)
        if self._problem:
            return replace(face, status=dotted("changes unknown"))
        is_gone = worktree.path in self._survey.sought
        return replace(face, status=dotted("no longer exists", tone="error") if is_gone else _READING)

    def _vacancy_face(self) -> Face:
        def start() -> None:
            self._actions.new_task(self._folder)

        status = dotted("Give agents a task, and watch them work here.")
        return Face(Shape.VACANCY, "No chats yet", "plus", "link", status, open=start)


def _branch_face(branch: Branch) -> Face:
    note = f"Compared with {branch.against}" if branch.against else ""
    return Face(Shape.BRANCH, branch.name, "git-branch", status=wording.changes(branch), note=note)
