"""Work that is ready to land, and the means to hold a landing at any step."""

import os
import shlex
from pathlib import Path

from roost.model.operations.landing import Land
from roost.model.operations.system import TrustProject
from tests.support.tasks import Job, write


async def done(roost, title, files, **options):
    """A job that has finished, with its `folder`."""
    job = await Job.add(roost, title, **options)
    job.folder = await job.finish(files)
    return job


async def outcome(job):
    return (await job.reaches(lambda chat: not chat.is_landing)).landing


async def land(job, **options):
    await job.roost.run(Land(job.id, **options))
    return await outcome(job)


def declare(sandbox, **commands):
    (sandbox.project / ".git/info/exclude").write_text(".roost.toml\n")
    write(
        sandbox.project,
        {".roost.toml": "".join(f"{name} = '''{text}'''\n" for name, text in commands.items())},
    )


async def approve(roost, **commands):
    declare(roost.sandbox, **commands)
    await roost.run(TrustProject(str(roost.sandbox.project)))


def hook(sandbox, name, body):
    file = sandbox.project / ".git/hooks" / name
    file.write_text(f"#!/bin/sh\n{body}\n")
    file.chmod(0o755)


def subjects(sandbox, ref="main"):
    return sandbox.git("log", "--format=%s", ref, "--").splitlines()


def everything(sandbox, folder=None):
    """Of a checkout: its branch and commit, its index, and every file."""
    top = Path(folder or sandbox.project)
    files = {
        path.relative_to(top): path.readlink()
        if path.is_symlink()
        else (path.read_bytes(), path.stat().st_mode)
        for path in top.rglob("*")
        if ".git" not in path.relative_to(top).parts and (path.is_symlink() or path.is_file())
    }
    asked = (("rev-parse", "HEAD", "--symbolic-full-name", "HEAD"), ("ls-files", "-sv"), ("stash", "list"))
    return files, [sandbox.git(*each, folder=top) for each in asked]


class Gate:
    """`command` waits in a shell until the gate is opened."""

    def __init__(self, sandbox, name="gate"):
        self._arrivals, self._opened = (sandbox.root / f"{name}.{each}" for each in ("arrivals", "opened"))
        arrivals, opened = (shlex.quote(os.fspath(each)) for each in (self._arrivals, self._opened))
        self.command = f"echo $$ >> {arrivals}; until [ -e {opened} ]; do sleep 0.02; done"

    def arrivals(self):
        """The ids of the shells that have come to it."""
        return [int(each) for each in self._arrivals.read_text().split()] if self._arrivals.exists() else []

    def open(self):
        self._opened.touch()
