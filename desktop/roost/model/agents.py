"""The one interface that every agent adapter implements."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import PurePath
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from roost.model.chats import Access, Billing, Bookmark, Choice, Prompt
from roost.model.decisions import Answer
from roost.model.editors import Buffers
from roost.model.errors import Problem
from roost.model.items import ItemKind
from roost.model.knowledge import Diary, Guide, Memories
from roost.model.usage import NO_USAGE, Capacity, Usage, capacity_of

if TYPE_CHECKING:
    from roost.model.reports import Report


class Capability(StrEnum):
    RESUME = "resume"
    STEER = "steer"
    FORK = "fork"
    IMAGES = "images"
    HISTORY = "history"
    TERMINAL = "terminal"
    SHARED_PROCESS = "shared-process"
    ASKS_PERMISSION = "asks-permission"  # without it, read-only cannot be enforced
    MCP = "mcp"
    BROWSER_SIGN_IN = "browser-sign-in"
    MEMORY_TOOLS = "memory-tools"  # of its own, on the memories of its session
    TAKES_SUMMARY = "takes-summary"  # its own /compact puts the user's text in place of a summary


class Readiness(StrEnum):
    CHECKING = "checking"
    FOUND = "found"  # its program is there, and is not started until somebody wants it
    READY = "ready"
    MISSING = "missing"
    BROKEN = "broken"
    AWAY = "away"  # its models are out of reach for now, so a turn would be interrupted
    SIGNED_OUT = "signed-out"
    REMOVED = "removed"  # by the user, so it is not started


@dataclass(frozen=True)
class AgentInfo:
    """What is known of an agent without running it."""

    id: str
    name: str
    capabilities: frozenset[Capability]
    install_command: str
    sign_in_command: str
    key_variables: tuple[str, ...] = ()  # which would make it spend a key in place of a subscription
    is_slow_to_start: bool = False  # so it is not probed unasked
    is_only_by_name: bool = False  # Auto never picks it
    usage_page: str = ""  # the provider's own, for a subscription
    keeps_private_chats: bool = False  # its program cannot be asked not to, so Auto passes it over for one
    private_traces: str = ""  # for the user: what its program saves of a private chat all the same, and where


@dataclass(frozen=True)
class Offer:
    """One entry of an agent's catalog: a model, a mode or a command."""

    id: str
    name: str
    description: str = ""
    efforts: tuple[str, ...] = ()  # of a model
    takes_images: bool = True  # of a model
    is_default: bool = False
    route: str = ""  # of a model: the provider, where an agent reaches one name through several
    resolves_to: str = ""  # of a model that is an alias
    is_available: bool = True
    is_for_auto: bool = True  # of a model; otherwise it runs only where the user picks it
    terminal_only: bool = False  # of a command that works only in the agent's own terminal


@dataclass(frozen=True)
class Control:
    """A setting of an agent's own, other than its model, effort and mode."""

    id: str
    name: str
    offers: tuple[Offer, ...]


@dataclass(frozen=True)
class Account:
    """Who is signed in. What the program does not report is empty."""

    method: str  # in words, such as "ChatGPT" or "API key"
    email: str = ""
    plan: str = ""
    fingerprint: str = ""  # tells sign-ins apart that look alike; never a secret


@dataclass(frozen=True)
class Standing:
    """The sign-in of one process. The user can change it outside Roost at any time."""

    signed_in: bool
    billing: Billing
    account: Account | None = None

    def differs_from(self, other: "Standing") -> bool:
        accounts = {self.account, other.account} - {None}
        return self.billing is not other.billing or len(accounts) > 1


@dataclass(frozen=True)
class SignIn:
    """One that has begun."""

    address: str = ""  # for the browser. Without it, it goes on in a terminal until the user says Finish


@dataclass(frozen=True)
class Probe:
    """What an agent's program says of itself, asked without any request to a model."""

    version: str = ""
    signed_in: bool = False
    billing: Billing = Billing.UNKNOWN
    models: tuple[Offer, ...] = ()
    modes: tuple[Offer, ...] = ()
    commands: tuple[Offer, ...] = ()
    controls: tuple[Control, ...] = ()
    sign_in_methods: tuple[str, ...] = ()
    account: Account | None = None  # None when signed out, and when the program cannot say
    usage: Usage = NO_USAGE  # what this probe learnt. AgentStatus has all that is known
    absence: str = ""  # why none of its models can be reached just now

    @property
    def standing(self) -> Standing:
        return Standing(self.signed_in, self.billing, self.account)


@dataclass(frozen=True)
class AgentStatus:
    info: AgentInfo
    readiness: Readiness = Readiness.CHECKING
    path: str | None = None
    probe: Probe | None = None
    problem: Problem | None = None
    hung: bool = False  # its shared process has stopped answering
    is_being_asked: bool = False  # for its catalog, which can take seconds
    is_offered: bool = True  # a preset whose program is absent, or an agent that was removed, is not
    is_elsewhere: bool = False  # it starts through a prefix, as in a container
    folders: tuple[str, ...] = ()  # the only ones that it can see there; none means all
    usage: Usage = NO_USAGE  # the newest observation of each window, expired ones too
    sign_in: SignIn | None = None

    @property
    def billing(self) -> Billing:
        return self.probe.billing if self.probe else Billing.UNKNOWN

    def model(self, model_id: str | None = None) -> Offer | None:
        """Without an id, its default."""
        offers = self.probe.models if self.probe else ()
        if not model_id:
            return next((each for each in offers if each.is_default), None)
        return next((each for each in offers if each.id.casefold() == model_id.casefold()), None)

    def capacity(self, now: float, model: str = "", reserve_percent: float = 0) -> Capacity:
        """Only a subscription has windows. Anything else counts as available."""
        if self.billing is not Billing.SUBSCRIPTION:
            return Capacity.ROOM
        return capacity_of(self.usage.counting(model, now), reserve_percent)

    def would_pay(self, now: float, model: str = "") -> bool:
        return bool(self.usage.has_extra) and self.capacity(now, model) is Capacity.SPENT

    @property
    def asks_permission(self) -> bool:
        return Capability.ASKS_PERMISSION in self.info.capabilities

    def can_see(self, folder: str) -> bool:
        return not self.folders or any(PurePath(folder).is_relative_to(each) for each in self.folders)

    def suits_auto(self, folder: str, *, is_private: bool) -> bool:
        """Any other is used only by name."""
        would_keep_it = is_private and self.info.keeps_private_chats
        is_passed_over = would_keep_it or self.info.is_only_by_name
        return self.asks_permission and self.can_see(folder) and not is_passed_over

    @property
    def is_usable(self) -> bool:
        return self.readiness in (Readiness.READY, Readiness.FOUND, Readiness.AWAY)


OWN_SERVER = "roost"  # the name of `roost mcp`, in a session and in another program's configuration


@dataclass(frozen=True)
class ToolServer:
    """An MCP server for a session: a command, or else an address."""

    name: str
    command: tuple[str, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    url: str = ""
    is_roosts: bool = False  # Roost checks each call itself, so none asks, and a read-only session has it too


@dataclass(frozen=True)
class SessionSpec:
    folder: str
    access: Access
    marker: Mapping[str, str]  # variables that every command of this session must carry
    bookmark: Bookmark | None = None
    tool_servers: tuple[ToolServer, ...] = ()
    buffers: Buffers | None = None
    trusts_sandbox: bool = False  # an agent that has one need not ask for what stays inside it
    is_worker: bool = False  # no rule or mode of the agent's own lets a command or an edit by unasked
    may_run_commands: bool = True  # if not, Roost declines them all, so the agent need not offer any
    is_private: bool = False  # its program is asked to keep no record
    key_variables: frozenset[str] = frozenset()  # those that the settings name as holding a model's key
    diary: Diary | None = field(default=None, compare=False)
    guide: Guide | None = field(default=None, compare=False)
    memories: Memories | None = field(default=None, compare=False)


@dataclass(frozen=True)
class PastConversation:
    """A conversation in the agent's own history, perhaps begun in its terminal."""

    agent: str
    session: str
    title: str
    updated_at: float


@dataclass(frozen=True)
class PastEntry:
    kind: ItemKind  # a prompt, a message, or a notice for text that the agent's harness injected
    text: str
    model: str | None = None
    point: str | None = None  # a Bookmark.point that keeps the conversation up to here


def restart_advice(agent: AgentInfo) -> str:
    return f"Restart it from the window, or with: roost restart {agent.id}"


class Session(Protocol):
    """One conversation with an agent. Failures are raised as RoostError."""

    async def send(self, prompt: Prompt, choice: Choice, *, was_refused: bool = False) -> None:
        """Start a turn. Unless this raises, or the session is closed, exactly one TurnEnded follows.

        `was_refused`: another model has just refused this prompt, so the conversation may hold it already.
        """

    async def steer(self, prompt: Prompt) -> bool:
        """Add to the running turn, which then ends only once this is answered. False if it is too late."""

    def answer(self, key: str, answer: Answer) -> None:
        """Answer an Asked report. A key that is no longer open is ignored."""

    async def interrupt(self) -> None:
        """Ask the turn to end. The caller sets the deadline; returning means that the agent heard."""

    async def close(self) -> None:
        """Release the conversation promptly, even if the agent hangs. Nothing is reported afterwards."""


class Agent(Protocol):
    """An adapter. Failures are raised as RoostError, and a missed deadline as AgentUnresponsive."""

    info: AgentInfo  # an adapter may replace it once its program has said what it can do

    async def probe(self) -> Probe: ...

    async def sign_in(self, on_address: Callable[[str], None]) -> None:
        """With BROWSER_SIGN_IN: returns once the user has signed in there. Cancelling gives it up."""

    async def open(self, spec: SessionSpec, report: Callable[["Report"], None]) -> Session:
        """Begin or resume a conversation. Cancelling this leaves nothing behind."""

    async def past_conversations(self, folder: str) -> list[PastConversation]:
        """Those held in a folder, newest first."""

    async def past_entries(self, folder: str, session: str) -> list[PastEntry]: ...

    def terminal_arguments(self, session: str | None, command: str | None) -> list[str]:
        """Arguments that open the program's own interface, to continue a session or run a command."""

    async def close(self) -> None:
        """End any process that sessions share; those still open report SessionLost. It may start again."""


@runtime_checkable
class ModelTester(Protocol):
    """An agent that calls its models itself."""

    async def test_model(self, model: str) -> str:
        """Have it call an inert tool and then answer. Says what happened, or raises RoostError."""
