"""What is known of Roost from outside, across its lives. None of it is read from Roost's store."""

import re
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count

import psutil

from roost.model.events import TextAppended

LIFE_VARIABLE = "SOAK_LIFE"  # the soak's own mark, so that Roost's are not what finds a survivor


class Evidence:
    def __init__(self, sandbox, agents):
        self.agents = agents
        self.command_log = sandbox.root / "ran"
        self.command_log.touch()
        # A program, since Roost would always ask about a command that names a file outside the chat's folder.
        sandbox.script("log-run", f'echo "$1" >> "{self.command_log}"')
        self.labels = (f"n{number}n" for number in count())
        self.accepted = {}  # the request and the turn that it gave, by request id
        self.unanswered = {}  # requests, by id
        self.permitted = Counter()  # by label: how often a client has asked for that command to be run
        self.pieces = defaultdict(list)  # of this life's text, by turn and item: (arrival, text)
        self.children = set()
        self.killed_at = None

    def hear(self, event):
        if isinstance(event, TextAppended):
            self.pieces[event.turn, event.index].append((time.monotonic(), event.text))

    async def ask(self, run, request):
        self.unanswered[request.request_id] = request
        turn = await run(request)
        del self.unanswered[request.request_id]
        self.accepted.setdefault(request.request_id, (request, turn))
        return turn

    def commands_run(self):
        return Counter(self.command_log.read_text().split())

    def prompts_received(self):
        logs = (agent.state / "received" for agent in self.agents)
        lines = (line for log in logs if log.exists() for line in log.read_text().splitlines())
        return Counter(cues[-1] for line in lines if (cues := re.findall(r"cue:(n\d+n)", line)))


def born_in(life):
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(LIFE_VARIABLE) == life:
                found.add(process)
    return found
