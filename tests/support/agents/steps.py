"""What a scripted model can do, in words that fit every provider.

A reply is a list of these, or a function that makes one from the request.
"""

import threading
from dataclasses import dataclass, field


class Hold:
    """Stops the stream here until `release()`. It may also sit between the pieces of a Say."""

    def __init__(self):
        self.reached = False
        self.released = threading.Event()

    def release(self):
        self.released.set()


class Cut(Hold):
    """Closes the connection here."""


class Say:
    """One message, streamed a piece at a time."""

    def __init__(self, *pieces):
        self.pieces = pieces
        self.text = "".join(piece for piece in pieces if isinstance(piece, str))


@dataclass
class Think:
    text: str


@dataclass
class Run:
    command: str


@dataclass
class Write:
    """Creates a file, named relative to the sandbox's project or in full."""

    path: str
    content: str


@dataclass
class Edit:
    """Replaces one whole line."""

    path: str
    old: str
    new: str


@dataclass
class Look:
    """Opens an image."""

    path: str


@dataclass
class Plan:
    """Maps each step to `pending`, `in_progress` or `completed`."""

    steps: dict


@dataclass
class Ask:
    question: str
    options: tuple = ("Yes", "No")


@dataclass
class Delegate:
    """Starts a sub-agent. Script its replies with `when=` this prompt."""

    prompt: str
    background: bool = False  # Codex's always are
    role: str = "coder"  # of the built-in agent's


@dataclass
class Call:
    """Any tool of one provider, by its own name."""

    name: str
    arguments: dict
    namespace: str | None = None


@dataclass
class Use:
    """A tool of an MCP server."""

    server: str
    tool: str
    arguments: dict = field(default_factory=dict)


@dataclass
class Evaluate:
    """JavaScript that calls the tools, as the models of Codex's code mode write it."""

    source: str


@dataclass
class Headers:
    """Added to the HTTP response, wherever in the reply this stands."""

    values: dict


@dataclass
class Fail:
    """An HTTP error, in place of the whole reply."""

    status: int
    message: str = "The scripted model refused."
    type: str = "invalid_request_error"
    extra: dict = field(default_factory=dict)
    headers: dict = field(default_factory=dict)
