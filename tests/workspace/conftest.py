import pytest

from roost.model.worktrees import Worktree
from roost.workspace.git import Git
from roost.workspace.worktrees import create


class Checkout:
    """A real checkout, worked as its user would. `git` is Roost's way to it."""

    def __init__(self, sandbox, launcher, folder):
        self.sandbox, self.launcher, self.folder = sandbox, launcher, folder
        self.git = Git(launcher, folder)
        self.said = []

    def __call__(self, *arguments):
        allowed = ("-c", "protocol.file.allow=always")
        return self.sandbox.git(*allowed, *map(str, arguments), folder=self.folder).strip()

    def __truediv__(self, name):
        return self.folder / name

    def at(self, folder):
        return Checkout(self.sandbox, self.launcher, folder)

    def write(self, files):
        for name, text in files.items():
            (self / name).parent.mkdir(parents=True, exist_ok=True)
            (self / name).write_text(text)

    def commit(self, files):
        self.write(files)
        self("add", "--all")
        self("commit", "-qm", "Change")
        return self("rev-parse", "HEAD")

    def another(self, name, files):
        other = self.at(self.sandbox.folder(name))
        other("init", "-qb", "main")
        other.commit(files)
        return other

    def add_submodule(self, other, path):
        self("submodule", "-q", "add", other.folder, path)
        self("submodule", "-q", "update", "--init", "--recursive")
        return self.commit({})

    def hook(self, name, body):
        self.write({f".git/hooks/{name}": f"#!/bin/sh\n{body}\n"})
        (self / f".git/hooks/{name}").chmod(0o755)

    def plan(self, branch="fix/vat", **fields):
        path = self.sandbox.folders.data / "work trées" / branch.replace("/", "-")
        return Worktree(str(path), str(self.folder), branch, "refs/heads/main", "main", 4000, **fields)

    async def make(self, branch="fix/vat", start="HEAD", **fields):
        worktree = self.plan(branch, **fields)
        await create(self.git, worktree, start, self.said.append)
        made = self.at(self.sandbox.root / worktree.path)
        made.worktree = worktree
        return made

    def traces(self):
        """Everything that making a worktree adds."""
        folders = (self / ".git/worktrees", self.sandbox.folders.data / "work trées")
        return self("for-each-ref"), [each for folder in folders for each in sorted(folder.glob("*"))]


@pytest.fixture
def plain(sandbox, loop):
    """The project's folder before `git init`."""
    launcher = sandbox.launcher()
    yield Checkout(sandbox, launcher, sandbox.project)
    loop.run_until_complete(launcher.close())


@pytest.fixture
def repo(plain, request):
    plain("init", "-qb", "main", f"--object-format={getattr(request, 'param', 'sha1')}")
    plain.commit({"a.txt": "one\ntwo\n", "src/b.txt": "b\n", ".gitignore": ".env*\nnode_modules/\n"})
    return plain
