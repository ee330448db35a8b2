"""Stand-ins for the agents' programs, for faults and load that the real ones cannot be made to show.

A prompt made by `play` names what the stand-in does. Any other gets the reply "You said: <prompt>".
What is steered into a turn gets "You added: <text>" at its end.
"""

import json
import sys
from pathlib import Path

from roost.model.settings import AgentSettings

NAMES = {"codex": "Codex", "claude": "Claude Code", "acp": "Scripted"}


class ScriptedAgent:
    def __init__(self, sandbox, agent):
        self.id, self.name = agent, NAMES[agent]
        self.state = sandbox.folder(f"scripted-{agent}")
        self.repair()
        program = Path(__file__).parent / "scripted_process" / f"{agent}.py"
        sandbox.alias(agent, sys.executable, "-S", "-B", program, self.state)

    def repair(self):
        """Like the next three, this counts for processes that start from now on."""
        (self.state / "condition").write_text("ready")

    def sign_out(self):
        (self.state / "condition").write_text("signed-out")

    def break_down(self):
        """It exits at once, naming `libscripted.so`."""
        (self.state / "condition").write_text("broken")

    def hang_in_handshake(self):
        (self.state / "condition").write_text("hangs")

    @property
    def received(self):
        """Every message that Roost has sent."""
        return self._lines("received")

    @property
    def detached(self):
        """The pids that `spawn_detached` has left."""
        return self._lines("detached")

    def _lines(self, name):
        path = self.state / name
        return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


class ScriptedAcp(ScriptedAgent):
    """An added agent with the id `acp`. It has no `question` or `reconnecting`, which ACP lacks."""

    def __init__(self, sandbox):
        super().__init__(sandbox, "acp")
        self.settings = AgentSettings(name=self.name, acp="acp")
        with sandbox.folders.settings.open("a") as settings:
            settings.write(f'\n[agents.acp]\nname = "{self.name}"\nacp = "acp"\n')
        self.offer("resume", "load", "list", "images")

    def offer(self, *traits):
        """Replaces what it can do, for processes that start from now on.

        `resume`, `load`, `list`, `images`, `http` (MCP servers by address) and `refuses-mcp`;
        `controls`: models `north/swift` (the default), `south/swift` and the unavailable `south/deep`,
        efforts `low` and `high`, modes `ask`, `plan` and `yolo`, and the controls `tone` and `brief`;
        `older-controls`: models and modes in the form that came before those;
        `yolo`: it begins in that mode; `stuck`: it changes no option;
        `name=X`: what it calls itself.
        """
        (self.state / "traits").write_text(" ".join(traits))

    def sent(self, method):
        """The parameters of each such message from Roost."""
        return [message["params"] for message in self.received if message.get("method") == method]


def play(*steps):
    return f"play:{json.dumps(steps)}"


def cued(label, *steps):
    """As `play`, for a chat whose earlier plays may be quoted in a brief: only the last cue counts."""
    return f"cue:{label} {play(*steps)}"


def say(text):
    return ["say", text]


def say_and_hang(text):
    """Streams the text, and never finishes the message."""
    return ["say_and_hang", text]


def stream(count, per_second):
    """One message: "word0 word1 ..."."""
    return ["stream", count, per_second]


def start_command(command):
    """An action that never gets a result."""
    return ["start_command", command]


def ask_commands(count):
    """Asks for "echo 0", "echo 1"... at once. When all are answered, says "Allowed 2 of 3."."""
    return ["ask_commands", count]


def run_command(command):
    """Asks, and if that is allowed really runs it in a shell, which must print nothing."""
    return ["run_command", command]


def question():
    """Asks "Which colour?", Red or Blue, then says "You chose: Red" or "You chose: nothing"."""
    return ["question"]


def unknown_request():
    """Waits for the reply to a request that no version of Roost knows."""
    return ["unknown_request"]


def raw(message):
    """Any message. Codex's is addressed to the turn."""
    return ["raw", message]


def exit_now(code):
    """Says "The scripted agent gave up." on standard error first."""
    return ["exit_now", code]


def garbage():
    return ["garbage"]


def big_line(size):
    """A command whose output is this many bytes, in one line."""
    return ["big_line", size]


def spawn_detached():
    """A process that ignores SIGTERM, and that only the chat's marker can find."""
    return ["spawn_detached"]


def wait_for(path):
    """Silence, until the test creates this file."""
    return ["wait_for", str(path)]


def hang():
    """Silence, until an interrupt."""
    return ["hang"]


def ignore_interrupt():
    """From here on, an interrupt is acknowledged and has no effect."""
    return ["ignore_interrupt"]


def freeze_process():
    """The whole process stops answering."""
    return ["freeze_process"]


def reconnecting():
    return ["reconnecting"]


def flood_errors(size):
    """Writes this many bytes to standard error."""
    return ["flood_errors", size]


def update(kind, /, **fields):
    """ACP only: any `session/update`."""
    return ["update", {"sessionUpdate": kind, **fields}]


def request(method, **params):
    """ACP only: any request. It waits for the reply, and says its result or its error as JSON."""
    return ["request", method, params]


def say_options():
    """ACP only: says the current value of each option, as JSON."""
    return ["say_options"]


def finish(**reply):
    """ACP only: the turn will end with this `result` or `error`."""
    return ["finish", reply]
