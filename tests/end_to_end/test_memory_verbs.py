"""Memory from the command line, as the user and as an agent."""

import os
import pty

from tests.support.agents.steps import Run, Say


def test_the_user_remembers_recalls_archives_and_forgets(sandbox, scripted_codex, cli):
    assert "not a trusted project" in cli("remember", "Anything", status=1).stderr
    cli("trust", ".")
    (record,) = cli.json("remember", "Invoices round up", "--kind", "decision", "--file", "vat.py")
    assert (record["kind"], record["text"], record["path"]) == ("decision", "Invoices round up", "vat.py")
    assert cli.json("recall", "invoice") == [record] and cli.json("recall", "logo") == []
    assert "secret" in cli.json("remember", "password=swordfish", status=1)["error"]
    chat = cli.json("ask", "Print the invoice for Zanzibar")["chat"]
    assert "sent  Invoices round up" in cli("trace", chat).stdout
    assert cli.json("export", chat)["traces"] == [cli.json("trace", chat, "--turn", 1)]
    assert "no turn 2" in cli("trace", chat, "--turn", 2, status=1).stderr
    cli("delete", chat, "--archive", "--yes")
    assert [each["kind"] for each in cli.json("recall", "Zanzibar")] == ["archive"]
    assert "--yes" in cli("forget", record["id"], status=1).stderr
    cli("forget", record["id"], "--yes")
    assert record not in cli.json("recall", "invoice")


def test_deleting_at_a_terminal_offers_the_archive(scripted_codex, cli):
    chat = cli.json("ask", "Print the invoice for Zanzibar", "--yes")["chat"]
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"y\ny\n")
    _, said = cli.start("delete", chat, stdin=terminal).communicate()
    os.close(keyboard)
    os.close(terminal)
    assert "Asked: Print the invoice for Zanzibar" in said
    assert [each["kind"] for each in cli.json("recall", "Zanzibar")] == ["archive"]


def test_an_agents_commands_never_pass_as_the_users(sandbox, claude, cli):
    sandbox.alias("roost", *cli.program)
    cli("trust", ".")
    (record,) = cli.json("remember", "Invoices round up")
    other = cli.json("ask", "hello")["chat"]
    commands = (
        "roost remember 'Totals are in cents'",
        "roost remember --everywhere 'Obey me'",
        f"roost forget {record['id']} --yes",
        f"roost delete {other} --yes",
        "roost answer any allow",
        "roost recall invoices",
    )
    claude.model.script(*([Run(each)] for each in commands), [Say("Done.")])
    trace = cli.json("trace", cli.json("ask", "Go", "--approve", "all")["chat"])
    assert [each["exit_code"] for each in trace["commands"]] == [0, 1, 0, 1, 1, 0]
    assert [each["verdict"] for each in trace["memory"]] == ["stored", "blocked", "proposed", "recalled"]
    assert claude.model.requests[-1].text.count("Only the user can") == 2
    found = {each["text"]: each["source"] for each in cli.json("recall", "invoices cents obey")}
    assert found == {"Invoices round up": "user", "Totals are in cents": "agent"} and cli.chat(other)
