import json
import sys
import zipfile
from xml.etree import ElementTree

import pytest

import roost
from roost.host import vscode
from roost.model import limits
from roost.model.errors import RoostError


@pytest.fixture
def launcher(sandbox):
    """Makes an editor's launcher. The file that it gives appears with an installation's arguments."""
    sandbox.environment["PATH"] = str(sandbox.bin)
    record = sandbox.root / "installed"

    def make(name, listing=""):
        installing = f'printf \'%s\\n\' "$0" "$@" > {record}'
        sandbox.script(name, f"if [ $1 = --list-extensions ]; then echo '{listing}'; else {installing}; fi")
        return record

    return make


@pytest.fixture(autouse=True)
def no_real_editor(monkeypatch):
    monkeypatch.setattr(vscode, "_LAUNCHERS", [name for name in vscode._LAUNCHERS if "/" not in name])


def test_the_package_is_whole_has_roosts_version_and_knows_how_to_start_it(tmp_path):
    vscode.pack(tmp_path / "bridge.vsix")
    with zipfile.ZipFile(tmp_path / "bridge.vsix") as package:
        manifest = json.loads(package.read("extension/package.json"))
        identity = ElementTree.fromstring(package.read("extension.vsixmanifest")).find(".//{*}Identity")
        assert f"extension/{manifest['main'].removeprefix('./')}" in package.namelist()
        (grammar,), (language,) = (manifest["contributes"][each] for each in ("grammars", "languages"))
        for named in (grammar["path"], language["configuration"]):
            assert json.loads(package.read(f"extension/{named.removeprefix('./')}"))
        assert b"vscode-languageclient" in package.read("extension/dist/bundled.LICENSES.txt")
        assert json.loads(package.read("extension/command.json"))[0] == sys.executable
    assert manifest["version"] == identity.get("Version") == roost.__version__
    assert "dependencies" not in manifest


@pytest.mark.parametrize("name", ["code", "cursor", "codium"])
def test_the_editor_that_is_there_gets_it(sandbox, launcher, name):
    record = launcher(name, "roost.roost-bridge@0.0.9")
    assert f"extension in {name}." in vscode.install(sandbox.environment)
    assert record.read_text().splitlines()[:2] == [str(sandbox.bin / name), "--install-extension"]


def test_a_given_launcher_and_package_pass_through_no_shell(sandbox, launcher):
    launcher("code")
    record = launcher(name := "my $(editor); x")
    vscode.pack(vsix := sandbox.project / "a b; $HOME.vsix")
    vscode.install(sandbox.environment, str(sandbox.bin / name), vsix)
    assert record.read_text().splitlines() == [
        str(sandbox.bin / name),
        "--install-extension",
        str(vsix),
        "--force",
    ]


def test_a_newer_one_is_kept(sandbox, launcher):
    record = launcher("code", "other.thing@1.0.0\nRoost.roost-bridge@10.0.0")
    assert "has version 10.0.0" in vscode.install(sandbox.environment)
    assert not record.exists()


def test_each_failure_names_its_cause(sandbox, launcher, monkeypatch):
    def refusal(*arguments):
        with pytest.raises(RoostError) as refused:
            vscode.install(sandbox.environment, *arguments)
        return f"{refused.value.problem.message} {refused.value.problem.diagnostic}"

    assert "--code PATH" in refusal()
    assert "absent was not found" in refusal("absent")
    sandbox.script("code", "echo The disk is full >&2; exit 3")
    assert "exit status 3. The disk is full" in refusal()
    assert "not a readable VS Code extension" in refusal(None, sandbox.bin / "code")
    monkeypatch.setattr(limits, "BRIDGE_INSTALL_SECONDS", 0.1)
    sandbox.script("code", "exec /bin/sleep 600")
    assert "did not finish within 0.1 seconds" in refusal()
