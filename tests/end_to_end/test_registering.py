import asyncio
import subprocess
import sys
from pathlib import Path

from roost.api.client import Client
from roost.model.operations.registering import RegisterServer
from tests.support.agents.steps import Call, Say
from tests.support.outside import eventually


def register(sandbox, agent):
    async def run():
        client = await Client.connect(sandbox.folders.socket)
        try:
            return await client.run(RegisterServer(agent))
        finally:
            await client.close()

    return Path(asyncio.run(run()).file)


def test_codex_reaches_a_roost_that_has_moved_since_it_registered(codex, cli, sandbox):
    (old := sandbox.root / "old-place").symlink_to(sys.prefix)
    here, cli.program = cli.program, [str(old / "bin" / "python"), "-m", "roost"]
    cli("trust", sandbox.project)
    with cli.start("serve") as serving:
        serving.stderr.readline()
        config = register(sandbox, "codex")
        cli("stop")
    assert str(old) in config.read_text()
    old.unlink()

    cli.program = here
    cli("chats")
    eventually(lambda: str(old) not in config.read_text())
    cli("stop")  # so that the server must start one

    codex.model.script([Call("subagent_health", {}, "mcp__roost")], [Say("Done.")])
    options = ["--json", "--skip-git-repo-check", "-c", "mcp_servers.roost.required=true"]
    said = subprocess.check_output(
        [codex.program, "exec", *options, "Check"],
        stdin=subprocess.DEVNULL,
        env=sandbox.environment,
        cwd=sandbox.project,
        text=True,
        timeout=90,
    )
    assert "workspaceRoot" in said and str(sandbox.project) in said
