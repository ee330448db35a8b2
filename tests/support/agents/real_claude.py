"""The real Claude Code, installed in a sandbox and pointed at a scripted model.

A usage window is `(minutes, used_percent, resets_at)`.
"""

import json
from datetime import UTC, datetime

from tests.support.agents.messages_api import MessagesServer
from tests.support.agents.real import packaged_program
from tests.support.agents.steps import Fail, Headers

CLAUDE_WINDOWS = {300: ("5h", "five_hour"), 10080: ("7d", "seven_day")}  # it knows no other durations


class RealClaude:
    id, name = "claude", "Claude Code"

    def __init__(self, sandbox):
        self.program = packaged_program("claude_agent_sdk", "_bundled/claude")
        sandbox.alias(self.id, self.program)
        self.model = MessagesServer(sandbox.project)
        self.model.pages["/count_tokens"] = {"input_tokens": 1}
        self.home = sandbox.folder("home/.claude")
        self._environment = sandbox.environment
        self._environment |= {
            "ANTHROPIC_API_KEY": "dummy",
            "ANTHROPIC_BASE_URL": self.model.url,
            "CLAUDE_CODE_TMPDIR": sandbox.environment["TMPDIR"],
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "1",
        }

    def register(self, name, command, **more):
        """An MCP server, in the user's own configuration."""
        file = self.home.parent / ".claude.json"
        state = json.loads(file.read_text()) if file.exists() else {}
        state.setdefault("mcpServers", {})[name] = {"command": command[0], "args": command[1:], **more}
        file.write_text(json.dumps(state))

    def sign_out(self):
        """Like `subscribe`, this counts only before a launcher is made, which copies the environment."""
        del self._environment["ANTHROPIC_API_KEY"]

    def subscribe(self):
        self._environment["CLAUDE_CODE_OAUTH_TOKEN"] = "dummy-subscription"

    def log_in(self, email="test@example.invalid", plan="pro"):
        """As `claude auth login` leaves it. Unlike a bare token, this has an address, a plan and usage.

        The first call counts only before a launcher is made.
        """
        if not self.model.tls:
            self._environment.pop("CLAUDE_CODE_OAUTH_TOKEN", None)
            del self._environment["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"]  # which rules a usage read out
            off = ("TELEMETRY", "AUTOUPDATER", "ERROR_REPORTING")
            self._environment |= {f"DISABLE_{each}": "1" for each in off}
            self._environment |= self.model.stand_in_for("api.anthropic.com", self.home)
        tokens = {"accessToken": "dummy-login", "refreshToken": "dummy", "expiresAt": 2**42}
        tokens |= {"scopes": ["user:inference", "user:profile"], "subscriptionType": plan}
        (self.home / ".credentials.json").write_text(json.dumps({"claudeAiOauth": tokens}))
        state = {
            "oauthAccount": {"accountUuid": email, "emailAddress": email, "organizationUuid": "organization"},
            "cachedGrowthBookFeatures": {"tengu_usage_overage_included_models": ["Fable"]},
        }
        (self.home.parent / ".claude.json").write_text(json.dumps(state))

    def has_usage(self, *windows, extra=False, scoped=None):
        """What a usage read finds from now on. It logs in if need be. Only `Fable` can be `scoped`."""
        if not self.model.tls:
            self.log_in()
        page = {
            CLAUDE_WINDOWS[minutes][1]: {"utilization": used, "resets_at": iso(resets_at)}
            for minutes, used, resets_at in windows
        }
        page["extra_usage"] = {
            "is_enabled": extra,
            "monthly_limit": None,
            "used_credits": 0,
            "utilization": 0,
        }
        page["limits"] = [
            {"kind": "weekly_scoped", "group": "weekly", "percent": used, "resets_at": iso(resets_at)}
            | {"scope": {"model": {"display_name": name}}}
            for name, own in (scoped or {}).items()
            for _, used, resets_at in own
        ]
        self.model.pages["/api/oauth/usage"] = page

    def reporting(self, *windows):
        """Claude Code passes these on only under a subscription."""
        minutes, used, resets_at = max(windows, key=lambda window: window[1])
        values = {
            "status": "rejected" if used >= 100 else "allowed",
            "reset": int(resets_at),
            "representative-claim": CLAUDE_WINDOWS[minutes][1],
        }
        for minutes, used, resets_at in windows:
            name = CLAUDE_WINDOWS[minutes][0]
            values |= {f"{name}-utilization": used / 100, f"{name}-reset": int(resets_at)}
        return Headers(unified(values))

    def limit_reached(self, resets_at, minutes=300):
        """Under a key, Claude Code takes this for a passing rate limit."""
        headers = self.reporting((minutes, 100, resets_at)).values
        return Fail(429, "This request would exceed your rate limit.", "rate_limit_error", headers=headers)

    def no_credits(self):
        if "CLAUDE_CODE_OAUTH_TOKEN" not in self._environment and not self.model.tls:
            return Fail(400, "Your credit balance is too low to access the Anthropic API.")
        details = {"details": {"error_code": "credits_required"}}
        headers = unified({"overage-disabled-reason": "out_of_credits"})
        return Fail(429, "Usage credits are required.", "rate_limit_error", details, headers)

    def no_access(self):
        return Fail(404, "The model does not exist.", "not_found_error")


def iso(moment):
    return datetime.fromtimestamp(int(moment), UTC).isoformat()


def unified(values):
    return {f"anthropic-ratelimit-unified-{name}": value for name, value in values.items()}
