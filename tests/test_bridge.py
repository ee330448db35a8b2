"""The extension's parts that need no editor, run in Node."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from roost.host.folders import Folders
from roost.model.editor_calls import PROTOCOL
from tests.support.waiting import unavailable

BRIDGE = Path(__file__).parents[1] / "vscode-bridge"


def evaluate(sandbox, source, **given):
    """Gives what the body of an async function returns. It has `bridge(module)`, and each value by name."""
    if not (node := shutil.which("node")):
        unavailable("Node is not installed.")
    values = "".join(f"const {name} = {json.dumps(value)};" for name, value in given.items())
    script = f"""{values} const bridge = (name) => require({json.dumps(str(BRIDGE))} + "/dist/" + name);
        (async () => {{ {source} }})().then((value) => console.log(JSON.stringify(value ?? null)));"""
    return json.loads(subprocess.check_output([node, "-e", script], env=sandbox.environment, timeout=120))


def test_the_lock_file_names_no_registry():
    packages = json.loads((BRIDGE / "package-lock.json").read_bytes())["packages"]
    assert [name for name, each in packages.items() if "resolved" in each] == []


def test_both_sides_speak_one_protocol(sandbox):
    assert evaluate(sandbox, "return bridge('protocol').PROTOCOL") == PROTOCOL


@pytest.mark.parametrize("home", ["", "~/moved", "~/link/roost", f"~/{'д' * 60}"], ids=range(4))
def test_both_sides_agree_on_the_socket(sandbox, monkeypatch, home):
    (sandbox.home / "link").symlink_to(sandbox.project)
    monkeypatch.setenv("HOME", str(sandbox.home))
    monkeypatch.setenv("ROOST_HOME", home)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    found = evaluate(sandbox, "return bridge('paths').socketPath(home)", home=home)
    assert found == str(Folders.of_user().socket)


@pytest.mark.parametrize(
    ("authority", "expected"),
    [
        (f"dev-container+{'/me/мой'.encode().hex()}", "/me/мой/src/a.py"),
        (f"dev-container+{json.dumps({'hostPath': '/me/shop'}).encode().hex()}", "/me/shop/src/a.py"),
        (f"dev-container+{b'/me/shop'.hex()}@ssh-remote+far", None),
        (f"dev-container+{json.dumps({'volumeName': 'shop'}).encode().hex()}", None),
        (f"dev-container+{b'{broken'.hex()}", None),
        ("ssh-remote+far", None),
    ],
    ids=range(6),
)
def test_a_remote_file_has_a_path_here_only_in_a_container_of_a_local_folder(sandbox, authority, expected):
    # All that `places` uses of VS Code here is the list of workspace folders.
    source = """
        const at = (path) => ({ scheme: "vscode-remote", authority, path });
        const workspace = { workspaceFolders: [{ uri: at("/workspaces/shop") }] };
        const modules = require("node:module"), load = modules._load;
        modules._load = (name, ...rest) => (name === "vscode" ? { workspace } : load(name, ...rest));
        const { pathOf } = bridge("places");
        return ["/workspaces/shop/src/a.py", "/workspaces/shop2/a.py"].map(at).map(pathOf);"""
    assert evaluate(sandbox, source, authority=authority) == [expected, None]


def test_the_connection_survives_garbage_skips_a_late_call_and_keeps_split_text_whole(sandbox):
    source = """
        const { once } = require("node:events");
        const server = require("node:net").createServer().listen(path), done = [];
        const { Connection } = bridge("connection");
        const connection = new Connection(() => path, async (call) => done.push(call.params));
        connection.open();
        const [first] = await once(server, "connection");
        first.resume().write("not JSON\\n");
        const [second] = await once(server, "connection");
        await once(second, "data");
        const call = (deadline, params) => JSON.stringify({ call: 1, deadline, params }) + "\\n";
        for (const byte of Buffer.from(call(1, "late") + call(2 ** 40, text))) {
            await new Promise((resolve) => second.write(Buffer.of(byte), () => setImmediate(resolve)));
        }
        await once(second, "data");
        connection.dispose();
        server.close();
        return done;"""
    text = "🐦\u2028й"
    assert evaluate(sandbox, source, path=str(sandbox.root / "socket"), text=text) == [text]


def test_a_model_request_needs_access_and_is_cancelled_by_roost_or_its_end(sandbox):
    # VS Code 1.114 shows neither: it always grants access, and tells no provider of a cancellation.
    source = """
        const { EventEmitter, once } = require("node:events");
        const seen = new EventEmitter(), results = [];
        let access, requests = 0;
        const sendRequest = async (messages, options, token) => {
            requests++;
            return { stream: (async function* () { await token.cancelled; seen.emit("cancelled"); })() };
        };
        class CancellationTokenSource {
            token = { cancelled: new Promise((resolve) => (this.cancel = resolve)) };
            dispose() {}
        }
        const lm = { selectChatModels: async () => [{ vendor: "a", id: "b", sendRequest }] };
        const vscode = { lm, CancellationTokenSource, LanguageModelToolResultPart: class {} };
        const modules = require("node:module"), load = modules._load;
        modules._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));
        const models = new (bridge("models").Models)(new (bridge("consent").Consent)({
            globalState: { get: () => ({ "a/b": null }) },
            languageModelAccessInformation: { canSendRequest: () => access },
        }));
        const server = require("node:net").createServer().listen(path);
        const carryOut = (call, progress) => models.ask(call.params, progress);
        const connection = new (bridge("connection").Connection)(() => path, carryOut);
        connection.open();
        const [roost] = await once(server, "connection");
        await once(roost, "data");
        const say = async (message) => {
            roost.write(JSON.stringify(message) + "\\n");
            const { result, part } = JSON.parse((await once(roost, "data"))[0]);
            results.push(result?.outcome ?? part.type);
        };
        const params = { model: "a/b", messages: [], tools: [], is_attended: true };
        const ask = (call) => say({ call, deadline: 2 ** 40, params });
        for (access of [undefined, false, true]) await ask(results.length);
        await say({ method: "cancel_call", params: { call: 2 } });
        await ask(3);
        roost.destroy();
        await once(seen, "cancelled");
        connection.dispose();
        server.close();
        return [requests, ...results];"""
    expected = [2, "no_consent", "no_consent", "taken", "cancelled", "taken"]
    assert evaluate(sandbox, source, path=str(sandbox.root / "socket")) == expected
