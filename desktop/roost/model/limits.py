"""Every limit that Roost enforces. The manual lists them from here."""

from typing import Annotated

MIB = 1 << 20

AGENT_LINE_BYTES: Annotated[int, "One line from an agent. A longer one fails that turn."] = 64 * MIB
SOCKET_REQUEST_BYTES: Annotated[int, "One request on the local socket."] = 32 * MIB
SOCKET_BACKLOG_BYTES: Annotated[int, "Unread output of a socket client, before it is dropped."] = 256 * MIB
PROMPT_BYTES: Annotated[int, "One prompt."] = 4 * MIB
OUTPUT_CHARACTERS: Annotated[int, "Kept output of one action. Past it, the middle is left out."] = 16_000_000
DIAGNOSTIC_BYTES: Annotated[int, "The end of a program's standard error, kept for error messages."] = 16_384
PENDING_DECISIONS: Annotated[int, "Approvals and questions waiting in one chat. One more is declined."] = 64
RULE_CHARACTERS: Annotated[int, "A longer command matches no rule."] = 10_000
QUEUED_MESSAGES: Annotated[int, "Messages waiting in one chat."] = 50
ATTACHMENTS: Annotated[int, "Files attached to one message."] = 10
ATTACHMENT_BYTES: Annotated[int, "One attached file, or one that Roost reads for an ACP agent."] = 20 * MIB
SELECTION_BYTES: Annotated[int, "The text that one command of an editor shares."] = 256 * 1024
CONTEXT_FILES: Annotated[int, "Open or unsaved files that an editor's context names."] = 30
SUMMARY_CHARACTERS: Annotated[
    int, "The summary for an agent that lacks a chat, but for its last failures."
] = 24_000
HANDOVER_CHARACTERS: Annotated[int, "Of each final reply that a waiting task receives."] = 24_000
WALKED_FILES: Annotated[int, "Files that `@` or the built-in agent lists in a folder outside Git."] = 50_000
SEARCH_RESULTS: Annotated[int, "Results of a search across chats, or in memory."] = 50
AGENTS_PER_PROMPT: Annotated[int, "Agents of one new task, and models of one scorecard run."] = 32
WORKTREE_PORTS: Annotated[int, "Ports of one worktree, from `ROOST_PORT` upwards."] = 10
PROJECT_FILE_BYTES: Annotated[int, "A `.roost.toml`, `.worktreeinclude`, scorecard or file of tasks."] = (
    65_536
)
INCLUDED_FILES: Annotated[int, "Files that `.worktreeinclude` may match."] = 10_000
OFFERED_FILES: Annotated[int, "Ignored files that are offered for a new worktree."] = 50
FETCH_SECONDS: Annotated[float, "Fetching the default branch."] = 60
COUNTED_BYTES: Annotated[int, "Untracked text that counts towards a branch's diff size."] = 64 * MIB
RESOLVED_PATHS: Annotated[int, "Paths of one request whose links are followed. The rest count as spelt."] = (
    200
)
COMMAND_PATHS: Annotated[int, "Paths read in one command. With more, it always asks."] = 5000
RUN_LOG_CHARACTERS: Annotated[int, "The end of a `run` command's or a landing's output."] = 200_000
CHECKPOINT_FILE_BYTES: Annotated[int, "A larger file is left out of checkpoints, and cannot be undone."] = (
    10 * MIB
)
DIFF_FILE_BYTES: Annotated[int, "A larger file is listed among the changes without its lines."] = 20 * MIB
DIFF_LINE_CHARACTERS: Annotated[int, "Shown of one line of a diff, from near its first change."] = 2000
QUOTE_CHARACTERS: Annotated[int, "Of the lines that a review comment quotes."] = 8000
LANDING_ROUNDS: Annotated[int, "Tries of one landing whose target keeps moving."] = 10
UNDOS: Annotated[int, "Undos of one chat that can be taken back."] = 50
TOOL_ROUNDS: Annotated[int, "Requests to its model in one turn of the built-in agent."] = 100
DELEGATE_ROUNDS: Annotated[int, "Requests to its model by one of that agent's sub-agents."] = 40
MODEL_TRIES: Annotated[int, "Tries of one request to a model, while nothing of its reply has come."] = 4
RETRY_SECONDS: Annotated[float, "The longest Retry-After that is waited for. Past it, the turn fails."] = 120
MODEL_SECONDS: Annotated[float, "The wait for the next part of a model's reply."] = 600
TOOL_RESULT_CHARACTERS: Annotated[int, "Of one tool's result, as the built-in agent's model gets it."] = (
    30_000
)
TOOL_FILE_BYTES: Annotated[int, "A file that the built-in agent reads or edits."] = 10 * MIB
COMMAND_SECONDS: Annotated[int, "One MCP call of the built-in agent, or the most for a command."] = 1800
COMMAND_OUTPUT_CHARACTERS: Annotated[int, "Output of such a command. Past it, it is ended."] = 16_000_000
INSTRUCTION_CHARACTERS: Annotated[int, "Project instructions in the built-in agent's prompt."] = 32_000
SKILL_CHARACTERS: Annotated[int, "The skills, at most three, in that prompt."] = 16_000
MEMORY_CHARACTERS: Annotated[int, "The memory that goes with one prompt, or answers one recall."] = 4000
MEMORY_RECORDS: Annotated[int, "The records in that."] = 12
RECORD_CHARACTERS: Annotated[int, "One record of memory."] = 2000
STORED_MEMORIES: Annotated[int, "Records in memory."] = 20_000
MEMORY_DECISIONS: Annotated[int, "Memory decisions that one turn's trace lists."] = 500
TASK_CHARACTERS: Annotated[int, "A worker's task, or one message to it."] = 200_000
WORKER_DEPTH: Annotated[int, "Levels of workers below one owner."] = 2
BUSY_WORKERS: Annotated[int, "Queued or running workers of one owner."] = 20
STORED_WORKERS: Annotated[int, "Workers kept in one project."] = 5000
VIEWED_TURNS: Annotated[int, "The latest turns that a worker's status lists."] = 50
HISTORY_CHARACTERS: Annotated[int, "Of one message in a page of a worker's history."] = 12_000
GRAPH_FILES: Annotated[int, "Source files in one code graph."] = 200_000
GRAPH_FILE_BYTES: Annotated[int, "A larger source file is left out of the code graph."] = 2 * MIB
GRAPH_PARSE_SECONDS: Annotated[float, "Reading one source file. Past it, the file counts as broken."] = 10
GRAPH_RESULTS: Annotated[int, "Results of one query of the code graph."] = 5000
GRAPH_DEPENDENTS: Annotated[int, "Definitions that a search for affected tests passes through."] = 20_000
GRAPH_TEXT_CHARACTERS: Annotated[int, "Source, or a context pack, from the code graph."] = 200_000
GRAPH_PROCESSES: Annotated[int, "Indexers that wait for a next query. The least recently used ends."] = 6
GRAPH_IDLE_SECONDS: Annotated[float, "How long an indexer waits for a next query."] = 600
PLAN_FILE_BYTES: Annotated[int, "A kvx file."] = 2 * MIB
CLAIM_SECONDS: Annotated[float, "How long a claim on a task holds after its last sign of life."] = 1800
VERIFY_SECONDS: Annotated[float, "A task's `verify_cmd`."] = 1800
LOGIN_SHELL_SECONDS: Annotated[float, "The wait for a login shell. Roost then goes on without it."] = 8
AGENT_REPLY_SECONDS: Annotated[float, "The wait for an agent, the keyring or a search to answer."] = 30
MCP_START_SECONDS: Annotated[int, "Check connection, and Codex's wait for `roost mcp` to start."] = 60
MCP_CALL_SECONDS: Annotated[int, "Codex's wait for one tool of a registered `roost mcp`."] = 120
EDITOR_REPLY_SECONDS: Annotated[float, "The wait for a connected editor. Roost then does without it."] = 5
EDITOR_RETURN_SECONDS: Annotated[float, "The wait for an editor to connect, when its model is needed."] = 3
BRIDGE_INSTALL_SECONDS: Annotated[float, "The wait for an editor's launcher to install the bridge."] = 120
USAGE_SECONDS: Annotated[float, "The wait for an agent to read its usage, which then stays as it was."] = 5
SIGN_IN_SECONDS: Annotated[float, "The wait for a sign-in in the browser."] = 900
USAGE_HISTORY_DAYS: Annotated[int, "The days for which observations of usage are kept."] = 35
SKIP_SECONDS: Annotated[float, "How long Auto passes over a model that has refused."] = 300
LEAST_TRIALS: Annotated[int, "The fewest trials of a model in a class that a scorecard may have."] = 5
PASS_PERCENT: Annotated[int, "The lowest percentage of passed trials that is good enough."] = 80
SCORECARD_DAYS: Annotated[int, "The days for which a scorecard holds."] = 90
SCORECARD_TURNS: Annotated[int, "Trials in one run of a scorecard."] = 10_000
TRIAL_CHECK_SECONDS: Annotated[float, "A trial's teardown, and its check without `check_seconds`."] = 600
INTERRUPT_SECONDS: Annotated[float, "The time that an agent gets to honour Stop, before it is forced."] = 2
TERMINATE_SECONDS: Annotated[float, "The time between SIGTERM and SIGKILL."] = 1
PUSH_SECONDS: Annotated[float, "The wait for a pull request's push, its hooks included."] = 600
GH_SECONDS: Annotated[float, "The wait for `gh` to answer."] = 60
GIT_LOCK_SECONDS: Annotated[float, "The wait for another Git to let go of your checkout's index."] = 2
UPDATE_FEED_SECONDS: Annotated[float, "The wait for the release feed."] = 15
UPDATE_FEED_BYTES: Annotated[int, "The release feed's answer."] = MIB
LOG_BYTES: Annotated[int, "One log file, give or take an entry. Three older ones are kept."] = 2 * MIB
PREVIEW_PIXELS: Annotated[int, "One image returned by an agent. A larger one gets no preview."] = 20_000_000
ACTION_DOTS: Annotated[int, "Dots in a turn's activity block. Earlier actions are listed inside it."] = 1000
