"""The parts of the app-server protocol that Roost reads. Other fields are ignored."""

from typing import Any

from msgspec import Struct, field


class Wire(Struct, rename="camel"):
    pass


class ChangeType(Struct):
    type: str
    move_path: str | None = None


class Change(Wire):
    path: str
    kind: ChangeType
    diff: str = ""


class CommandPart(Wire):
    type: str
    path: str | None = None


class AsyncQuestion(Wire):
    title: str
    options: list[str] | None = None


class Item(Wire):
    """Every type of item. Each uses a few of these fields."""

    id: str
    type: str
    status: str | None = None
    text: str | None = None
    questions: list[AsyncQuestion] | None = None
    summary: list[str] | None = None
    content: Any = None
    fragments: Any = None
    command: str | None = None
    cwd: str | None = None
    command_actions: list[CommandPart] | None = None
    aggregated_output: str | None = None
    exit_code: int | None = None
    changes: list[Change] | None = None
    server: str | None = None
    tool: str | None = None
    arguments: Any = None
    result: Any = None
    error: Any = None
    query: str | None = None
    action: Any = None
    path: str | None = None
    saved_path: str | None = None
    prompt: str | None = None
    receiver_thread_ids: list[str] | None = None
    agents_states: dict[str, Any] | None = None
    agent_thread_id: str | None = None
    agent_path: str | None = None
    kind: str | None = None


class Step(Wire):
    step: str
    status: str = ""


class TokenCount(Wire):
    total_tokens: int = 0
    input_tokens: int = 0
    cached_input_tokens: int = 0
    output_tokens: int = 0


class TokenUsage(Wire):
    total: TokenCount
    last: TokenCount
    model_context_window: int | None = None


class Option(Wire):
    label: str
    description: str = ""


class Question(Wire):
    id: str
    question: str
    header: str = ""
    options: list[Option] | None = None
    is_secret: bool = False


class Thread(Wire):
    id: str
    name: str | None = None
    preview: str = ""
    updated_at: float = 0


class OpenedThread(Wire):
    thread: Thread
    model: str | None = None


class Turn(Wire):
    id: str
    items: list[Any] = field(default_factory=list)


class Effort(Wire):
    reasoning_effort: str


class Model(Wire):
    id: str
    display_name: str = ""
    description: str = ""
    is_default: bool = False
    supported_reasoning_efforts: list[Effort] = field(default_factory=list)
    input_modalities: list[str] | None = None


class Mode(Wire):
    mode: str
    name: str
