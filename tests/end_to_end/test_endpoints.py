"""Model endpoints from the command line."""

import os
import pty
import signal
import termios

from tests.support.agents.steps import Fail, Say
from tests.support.agents.trial_answers import pass_trials
from tests.support.keys import KEY, keyring_calls
from tests.support.outside import eventually
from tests.support.traces import files_with

pytest_plugins = ["tests.support.secret_service"]


def add(cli, builtin, *more, **options):
    return cli("agents", "add", "mine", "--url", builtin.settings.url, "--model", "swift", *more, **options)


def test_a_key_in_the_keyring_serves_real_turns_and_is_in_no_file(sandbox, builtin, secrets, cli):
    cli("trust", sandbox.project, "--yes")
    assert "with a key in the keyring" in add(cli, builtin, "--keyring", typed=f"\ufeff{KEY}\r\n").stdout
    assert secrets.entries() == {f"Roost/mine@{builtin.model.url}": KEY}
    builtin.model.script([Say("Hello from the endpoint.")], [Fail(401, f"Incorrect key: {KEY}")])
    answer = cli.json("ask", "--agent", "mine", "hello")
    assert answer["text"] == "Hello from the endpoint."
    assert builtin.model.requests[0].headers["authorization"] == f"Bearer {KEY}"
    refused = cli("ask", "--chat", answer["chat"], "again", status=1)
    assert "refused its key" in refused.stderr
    shown = [refused, cli("export", answer["chat"], "--json"), cli("agents", "--json"), cli("doctor")]
    assert not any(KEY in each.stdout + each.stderr for each in shown)
    for _ in ("while it runs", "once it has ended"):
        assert files_with(sandbox.folders.data, "Hello from the endpoint.")
        assert not files_with(sandbox.root, KEY)
        cli("stop")
    cli("agents", "remove", "mine")
    assert secrets.entries() == {} and "mine" not in sandbox.folders.settings.read_text()


def test_a_key_that_is_typed_at_a_terminal_is_not_shown(builtin, secrets, cli):
    keyboard, terminal = pty.openpty()
    try:
        process = cli.start("agents", "key", "own", stdin=terminal, start_new_session=True)
        eventually(lambda: not termios.tcgetattr(terminal)[3] & termios.ECHO)
        os.write(keyboard, f"{KEY}\n".encode())
        out, errors = process.communicate(timeout=60)
    finally:
        os.close(keyboard)
        os.close(terminal)
    assert "is in the keyring" in out and f"Key for {builtin.model.url}" in errors
    assert list(secrets.entries().values()) == [KEY]


def test_a_hanging_keyring_does_not_keep_roost_from_quitting(sandbox, builtin, secrets, cli):
    cli("agents", "key", "own", typed=KEY)
    secrets.daemon.send_signal(signal.SIGSTOP)
    listing = cli.start("agents", "models", "own")
    eventually(lambda: keyring_calls(sandbox))
    cli("stop")
    assert not keyring_calls(sandbox) and "Roost quit" in listing.communicate(timeout=60)[1]


def test_an_endpoint_is_added_listed_tested_and_changed(sandbox, builtin_anthropic, cli):
    own = builtin_anthropic
    sandbox.folders.settings.unlink()
    pass_trials(own.model)
    where = ("--url", own.settings.url, "--api", "Anthropic")
    cli("agents", "add", "Mine", *where, "--model", own.default, "--key-env", "OWN_KEY")
    assert cli("agents", "models", "mine").stdout.split() == [own.default, own.other]
    listed = next(each for each in cli.json("agents") if each["id"] == "mine")
    assert (listed["ready"], listed["billing"], listed["models"]) == (True, "key", [own.default, own.other])
    assert not own.model.requests
    assert f"{own.other} called a tool" in cli("agents", "test", "mine", "--model", own.other).stdout
    cli("agents", "add", "mine", "--model", own.other, "--key-env", "UNSET_KEY")
    doctor = cli("doctor").stdout
    assert f"anthropic API, model {own.other}, with a key in $UNSET_KEY" in doctor
    assert "keyring   none. No Secret Service" in doctor
    mine = doctor.partition("mine: ")[2].lower()
    assert "unset_key, which holds its key, is not set" in mine
    assert "install" not in mine and "sign" not in mine
    assert "with no key" in cli("agents", "add", "mine", "--no-key").stdout


def test_what_cannot_be_an_endpoint_is_refused_and_changes_nothing(sandbox, builtin, cli):
    before, url = sandbox.folders.settings.read_text(), builtin.settings.url
    assert "both --url and --model" in cli("agents", "add", "mine", "--url", url, status=2).stderr
    assert "only one of" in add(cli, builtin, "--keyring", "--key-env", "K", status=2).stderr
    assert "has no `acp`" in add(cli, builtin, "--acp", "agent", status=1).stderr
    assert "--key-env NAME" in add(cli, builtin, "--keyring", typed=KEY, status=1).stderr
    pasted = add(cli, builtin, "--key-env", KEY, status=1).stderr
    assert "looks like a key" in pasted and KEY not in pasted
    moved = cli("agents", "add", "own", "--url", "https://models.invalid/v1", status=1)
    assert f"Its key is for {builtin.model.url}" in moved.stderr
    assert "not a model endpoint" in cli("agents", "key", "codex", typed=KEY, status=1).stderr
    assert sandbox.folders.settings.read_text() == before
