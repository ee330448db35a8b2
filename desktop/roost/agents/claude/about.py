"""What is known of Claude Code without running it."""

from roost.model.agents import AgentInfo, Capability, Offer

INFO = AgentInfo(
    id="claude",
    name="Claude Code",
    capabilities=frozenset(
        {
            Capability.RESUME,
            Capability.STEER,
            Capability.FORK,
            Capability.IMAGES,
            Capability.HISTORY,
            Capability.TERMINAL,
            Capability.ASKS_PERMISSION,
            Capability.MCP,
        }
    ),
    install_command="npm install -g @anthropic-ai/claude-code",
    sign_in_command="claude auth login",
    key_variables=("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR"),
    usage_page="https://claude.ai/settings/usage",
    private_traces="Claude Code saves no transcript of a private chat, but it does put plans in "
    "~/.claude/plans and long command output in ~/.claude/projects.",
)

# Its other modes skip approvals.
MODES = (Offer("plan", "Plan", "Explore and propose a plan before changing anything"),)

# It leaves these out of its list when it has no terminal.
TERMINAL_COMMANDS = (
    Offer("login", "login", "Sign in to Claude Code", terminal_only=True),
    Offer("logout", "logout", "Sign out of Claude Code", terminal_only=True),
    Offer("permissions", "permissions", "Edit Claude Code's permission rules", terminal_only=True),
    Offer("hooks", "hooks", "Review Claude Code's hooks", terminal_only=True),
    Offer("memory", "memory", "Edit Claude Code's memory files", terminal_only=True),
    Offer("plugin", "plugin", "Manage Claude Code's plugins", terminal_only=True),
)
