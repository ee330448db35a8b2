"""The extension starts Roost on a desktop, which code-server does not have."""

import sys

import pytest

import roost
from tests.test_bridge import evaluate

REACH = """
    const vscode = {
        workspace: { getConfiguration: () => ({ get: (name) => (name === "program" ? program : "") }) },
        window: { withProgress: (_, work) => work() },
        ProgressLocation: {},
    };
    const modules = require("node:module"), load = modules._load;
    modules._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
    const { home, reach } = bridge("starting"), { Connection } = bridge("connection");
    const connection = new Connection(() => bridge("paths").socketPath(home()));
    connection.open();
    return reach(connection).catch((error) => error.message).finally(() => connection.dispose());"""


def test_it_starts_in_the_tray_without_the_editors_own_variables(sandbox, screen, cli):
    program = sandbox.alias("my roost", sys.executable, "-m", "roost")
    sandbox.environment["ELECTRON_RUN_AS_NODE"] = "1"
    assert evaluate(sandbox, REACH, program=str(program))["version"] == roost.__version__
    owner = cli.owner()
    assert owner.cmdline()[-1] == "--tray" and "ELECTRON_RUN_AS_NODE" not in owner.environ()


@pytest.mark.slow
def test_a_program_that_is_missing_or_fails_is_explained(sandbox):
    assert "Set roost.program" in evaluate(sandbox, REACH, program=str(sandbox.bin / "absent"))
    assert "ended with status 3" in evaluate(sandbox, REACH, program=str(sandbox.script("roost", "exit 3")))
