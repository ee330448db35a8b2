"""What is known of Codex without running it."""

from roost.model.agents import AgentInfo, Capability, Offer

INFO = AgentInfo(
    id="codex",
    name="Codex",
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
            Capability.SHARED_PROCESS,
            Capability.BROWSER_SIGN_IN,
        }
    ),
    install_command="npm install -g @openai/codex",
    sign_in_command="codex login",
    key_variables=("OPENAI_API_KEY", "CODEX_API_KEY"),
    usage_page="https://chatgpt.com/settings/usage",
)

# Codex's slash commands belong to its terminal interface, so the server has no list of them.
COMMANDS = (
    Offer("compact", "compact", "Summarise the conversation to free up context"),
    Offer("login", "login", "Sign in to Codex", terminal_only=True),
    Offer("logout", "logout", "Sign out of Codex", terminal_only=True),
)
