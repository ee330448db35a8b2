"""Plays the steps that a prompt names. A subclass speaks one agent's wire format."""

import itertools
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

STATE = Path(sys.argv[1])
ARGUMENTS = sys.argv[2:]
CONDITION = (STATE / "condition").read_text()

_printing = threading.Lock()
_numbers = itertools.count(1)
replies = {}  # from Roost, by request id


def new_id(prefix):
    return f"{prefix}-{os.getpid()}-{next(_numbers)}"


def write_line(text):
    with _printing:
        sys.stdout.buffer.write(text.encode() + b"\n")
        sys.stdout.buffer.flush()


def emit(message):
    write_line(json.dumps(message, separators=(",", ":")))


def serve(handle):
    if CONDITION == "broken":
        sys.exit("error while loading shared libraries: libscripted.so")
    for line in sys.stdin:
        with (STATE / "received").open("a") as log:
            log.write(line)
        if CONDITION != "hangs":
            handle(json.loads(line))
    os._exit(0)


class Interrupted(Exception):
    pass


class Turn:
    def __init__(self, prompt, environment):
        self.prompt = prompt
        self.environment = environment
        self.steered = []
        self.is_deaf = False
        self.is_over = False
        self._is_interrupted = False
        self._steering = threading.Lock()

    def start(self):
        threading.Thread(target=self._play, daemon=True).start()

    def interrupt(self):
        self._is_interrupted = not self.is_deaf

    def steer(self, text):
        with self._steering:
            self.steered.append(text)
            return not self.is_over

    def _play(self):
        self.begin()
        _, is_play, script = self.prompt.rpartition("cue:")[2].partition("play:")
        steps = json.JSONDecoder().raw_decode(script)[0] if is_play else [["say", f"You said: {self.prompt}"]]
        try:
            for name, *arguments in steps:
                getattr(self, name)(*arguments)
            outcome = "completed"
        except Interrupted:
            outcome = "interrupted"
        with self._steering:
            self.is_over = True
            for text in self.steered:
                self.say(f"You added: {text}")
        self.end(outcome)

    def _wait(self, condition):
        while not self._is_interrupted:
            if condition():
                return
            time.sleep(0.005)
        raise Interrupted

    def say(self, text):
        self.message([text])

    def stream(self, count, per_second):
        def pieces():
            start = time.monotonic()
            for number in range(count):
                self._wait(lambda due=start + number / per_second: time.monotonic() >= due)
                yield f"word{number} "

        self.message(pieces())

    def say_and_hang(self, text):
        def pieces():
            yield text
            self.hang()

        self.message(pieces())

    def ask_commands(self, count):
        asked = [self.ask_command(f"echo {number}") for number in range(count)]
        self._wait(lambda: all(request in replies for request in asked))
        allowed = [self.finish_command(request, replies[request]) for request in asked]
        self.say(f"Allowed {sum(allowed)} of {count}.")

    def run_command(self, command):
        request = self.ask_command(command)
        self._wait(lambda: request in replies)
        if self.is_allowed(replies[request]):
            subprocess.run(["sh", "-c", command], env=self.environment, stdin=subprocess.DEVNULL, check=False)
        self.finish_command(request, replies[request])

    def question(self):
        request = self.ask_question(
            "Which colour?", [{"label": x, "description": ""} for x in ("Red", "Blue")]
        )
        self._wait(lambda: request in replies)
        self.say(f"You chose: {self.chosen(replies[request]) or 'nothing'}")

    def unknown_request(self):
        request = self.ask_unknown()
        self._wait(lambda: request in replies)

    def exit_now(self, code):
        print("The scripted agent gave up.", file=sys.stderr, flush=True)
        os._exit(code)

    def garbage(self):
        write_line("this is not JSON")

    def flood_errors(self, size):
        print("x" * size, file=sys.stderr, flush=True)

    def raw(self, message):
        emit(self.addressed(message))

    def big_line(self, size):
        self.command_output("x" * size)

    def spawn_detached(self):
        # Through a shell that exits at once, so that nothing but its environment ties it to the agent.
        command = "trap '' TERM; sleep 600 >/dev/null 2>&1 & echo $!"
        pid = subprocess.check_output(["sh", "-c", command], env=self.environment, start_new_session=True)
        with (STATE / "detached").open("ab") as log:
            log.write(pid)

    def wait_for(self, path):
        self._wait(Path(path).exists)

    def hang(self):
        self._wait(lambda: False)

    def ignore_interrupt(self):
        self.is_deaf = True

    def freeze_process(self):
        os.kill(os.getpid(), signal.SIGSTOP)
