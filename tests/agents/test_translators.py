"""No message crashes a translator or ends a turn twice, and the read-only check errs towards no."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.claude import translator as claude
from roost.agents.claude.read_only import command_only_reads
from roost.agents.codex import translator as codex
from roost.model.reports import TurnBegan, TurnEnded

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=3,
)


def one_of(words):
    return st.sampled_from(words.split())


def shaped(loose, **fields):
    return st.fixed_dictionaries(fields, optional=dict.fromkeys(loose.split(), anything))


codex_messages = st.tuples(
    one_of(
        "turn/started turn/completed item/started item/completed item/agentMessage/delta turn/plan/updated"
    ),
    shaped(
        "delta plan",
        threadId=st.just("main"),
        turn=shaped("error status", id=st.just("turn")) | anything,
        item=shaped("result error", id=st.just("a"), type=one_of("mcpToolCall commandExecution fileChange")),
    ),
)
blocks = shaped("input content", type=one_of("tool_use tool_result text"), name=one_of("Bash Edit TodoWrite"))
claude_messages = shaped(
    "event usage errors error tool_use_result compact_metadata",
    type=one_of("system assistant user result stream_event"),
    subtype=one_of("init session_state_changed api_retry compact_boundary task_notification"),
    state=one_of("idle running"),
    message=shaped("model", content=st.lists(blocks, max_size=2) | anything),
)


def assert_each_turn_ends_once(batches):
    edges = [
        type(report) for batch in batches for report in batch if isinstance(report, TurnBegan | TurnEnded)
    ]
    assert all(batches)
    assert edges == [TurnEnded, *[TurnBegan, TurnEnded] * (len(edges) // 2)]


@given(st.lists(codex_messages, max_size=10))
def test_codex_ends_each_turn_once(messages):
    translator = codex.Translator("main", "/project", None, is_resumable=True)
    translator.begin()
    last = [
        (f"turn/{edge}", {"threadId": "main", "turn": {"id": "last"}}) for edge in ("started", "completed")
    ]
    assert_each_turn_ends_once([translator.feed(*message) for message in messages + last])


@given(st.lists(claude_messages, max_size=10))
def test_claude_ends_each_turn_once(messages):
    translator = claude.Translator("/project")
    translator.begin()
    idle = {"type": "system", "subtype": "session_state_changed", "state": "idle"}
    assert_each_turn_ends_once([translator.feed(message) for message in [*messages, idle]])


@pytest.mark.parametrize("command", ["git log --oneline | head -5", "grep -rn 'a b' . 2>/dev/null && ls"])
def test_a_plain_reading_command_passes(command):
    assert command_only_reads(command)


@pytest.mark.parametrize(
    "command",
    [
        "ls>x",
        "ls; rm x",
        "ls & rm x",
        "ls\nrm x",
        "cat $(rm x)",
        "find -delete",
        "git diff --output=x",
        "git gc",
    ],
)
def test_a_command_that_may_write_does_not(command):
    assert not command_only_reads(command)
