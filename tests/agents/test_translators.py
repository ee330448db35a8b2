"""No message crashes a translator or ends a turn twice, and the read-only check errs towards no."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from roost.agents.accounts import observed
from roost.agents.acp import permissions, presets, wire
from roost.agents.acp import translator as acp
from roost.agents.acp.catalog import Catalog, Learned
from roost.agents.acp.read_only import plainly_writes
from roost.agents.acp.tools import read_patch
from roost.agents.acp.usage import dollars_of
from roost.agents.claude import translator as claude
from roost.agents.claude.read_only import command_only_reads
from roost.agents.codex import translator as codex
from roost.agents.shapes import parse
from roost.model.agents import Probe
from roost.model.items import ItemKind, ItemStatus
from roost.model.reports import Heard, ItemReported, Streamed, TurnBegan, TurnEnded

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
    "event usage errors error tool_use_result compact_metadata total_cost_usd rate_limit_info",
    type=one_of("system assistant user result stream_event"),
    subtype=one_of("init session_state_changed api_retry compact_boundary task_notification"),
    state=one_of("idle running"),
    message=shaped("model", content=st.lists(blocks, max_size=2) | anything),
)
acp_content = shaped("data uri", type=one_of("text image resource_link"), text=st.text(max_size=3)) | anything
acp_block = shaped(
    "oldText",
    type=one_of("diff content"),
    content=acp_content,
    path=st.text(max_size=2),
    newText=st.text(max_size=3),
)
acp_updates = shaped(
    "messageId entries used size title",
    sessionUpdate=one_of(
        "agent_message_chunk agent_thought_chunk user_message_chunk plan usage_update notice"
    ),
    content=acp_content,
) | shaped(
    "locations rawOutput",
    toolCallId=one_of("a b"),
    kind=st.none() | one_of("edit execute read other switch_mode"),
    status=st.none() | one_of("pending in_progress completed failed"),
    content=st.lists(acp_block, max_size=2) | anything,
    rawInput=shaped("command todos file_path content cwd") | anything,
)
acp_values = st.lists(
    shaped("name options", value=one_of("ask plan yolo autoEdit bypassPermissions")), max_size=4
)
acp_states = shaped(
    "models modes availableCommands currentModeId",
    configOptions=st.lists(
        shaped(
            "name", id=one_of("mode model x"), currentValue=one_of("ask yolo"), options=acp_values | anything
        ),
        max_size=3,
    ),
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


@given(st.lists(acp_updates, max_size=12))
def test_acp_streams_lose_no_text_and_a_finished_call_stays_finished(updates):
    translator, items, streamed, expected = acp.Translator("/project"), {}, "", ""
    for update in updates:
        if call := parse(update, wire.ToolPatch):
            reports = translator.patch(read_patch(call, "/project"))
            permissions.request_for(translator.calls[call.tool_call_id], update)
        else:
            reports = translator.feed(update)
            is_streamed = update["sessionUpdate"].startswith("agent_")
            expected += acp.text_of(update["content"]) if is_streamed else ""
        for report in reports:
            if isinstance(report, Streamed):
                assert items[report.key].status is ItemStatus.RUNNING
                assert items[report.key].kind in (ItemKind.MESSAGE, ItemKind.REASONING)
                streamed += report.text
            elif isinstance(report, ItemReported):
                before, items[report.key] = items.get(report.key, report), report
                assert before.kind is report.kind and (before.status.is_open or not report.status.is_open)
    assert streamed == expected


@pytest.mark.parametrize(
    ("preset", "modes", "kept"),
    [
        ("codex-acp", "agent read-only workspace-write agent-full-access profile:mine", ["read-only"]),
        ("claude-acp", "auto default acceptEdits plan dontAsk bypassPermissions", ["default", "plan"]),
        ("qwen", "yolo plan default auto-edit", ["plan", "default"]),
    ],
)
def test_only_the_asking_modes_of_a_preset_are_kept(preset, modes, kept):
    catalog = Catalog(Learned(), presets()[preset].asking_modes)
    listed = [{"id": mode, "name": mode} for mode in modes.split()]
    catalog.take({"modes": {"currentModeId": listed[0]["id"], "availableModes": listed}})
    mode = catalog.of("mode")
    assert [offer.id for offer in mode.offers] == kept
    assert catalog.default_of(mode) in ("read-only", "default")


@given(st.lists(acp_states, max_size=3))
def test_acp_never_offers_a_mode_that_skips_approvals(states):
    catalog = Catalog(Learned())
    for state in states:
        catalog.take(state)
        probe = catalog.describe(Probe())
        offers = [*probe.modes, *(offer for control in probe.controls for offer in control.offers)]
        assert {offer.id for offer in offers} <= {"ask", "plan"}


@pytest.mark.parametrize(
    "command", ["ls>x", "cd a && /bin/rm x", "ls\ngit commit", "sed -i s/a/b/ x", "ls | tee x"]
)
def test_a_plain_write_is_noticed(command):
    assert plainly_writes(command)


@pytest.mark.parametrize(
    "command", ["grep '>' rm", "ls 2>&1 >/dev/null", "git log", "sed -n 1p x", "echo 'open"]
)
def test_what_only_looks_like_a_write_is_not(command):
    assert not plainly_writes(command)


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


MALFORMED = [float("nan"), float("inf"), 10**400, "12", -1, True, None, {}]


@pytest.mark.parametrize("used", MALFORMED, ids=lambda value: repr(value)[:8])
def test_a_malformed_use_gives_no_window(used):
    limits = {"rateLimits": {"primary": {"usedPercent": used, "windowDurationMins": 300}}}
    assert codex.Translator("main", "/", None, True).feed("account/rateLimits/updated", limits) == [Heard()]
    info = {"status": "allowed", "unifiedWindows": {"five_hour": {"utilization": used}}}
    assert claude.Translator("/").feed({"type": "rate_limit_event", "rate_limit_info": info}) == [Heard()]


@pytest.mark.parametrize("value", [*MALFORMED, "2027-01-01T00:00:00"], ids=lambda value: repr(value)[:8])
def test_a_malformed_duration_or_reset_is_unknown(value):
    [window] = observed(value, 120, value)
    assert (window.minutes, window.used_percent, window.resets_at) == (None, 100, None)


def test_a_warning_of_claude_codes_gives_the_one_window_that_it_names():
    info = {
        "status": "allowed_warning",
        "rateLimitType": "seven_day_opus",
        "utilization": 0.8,
        "resetsAt": 99,
    }
    [report] = claude.Translator("/").feed({"type": "rate_limit_event", "rate_limit_info": info})
    [window] = report.usage.windows
    assert (window.label, window.used_percent, window.resets_at) == ("7 days · Opus", 80, 99)


def test_only_dollars_are_a_cost():
    amounts = [dollars_of({"cost": {"amount": 2, "currency": currency}}) for currency in ("USD", "EUR")]
    assert amounts == [2, None]
