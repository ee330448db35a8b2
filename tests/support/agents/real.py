"""The real programs, installed in a sandbox and pointed at a scripted model.

A usage window is `(minutes, used_percent, resets_at)`.
"""

import base64
import importlib.util
import json
import time
from datetime import UTC, datetime
from pathlib import Path

from tests.support.agents.messages_api import MessagesServer
from tests.support.agents.responses_api import ResponsesServer
from tests.support.agents.steps import Fail, Headers
from tests.support.waiting import unavailable

CODEX_CONFIG = """\
model = "gpt-5.5"
model_provider = "scripted"
chatgpt_base_url = "{url}/backend-api"
check_for_update_on_startup = false
cli_auth_credentials_store = "file"
analytics = {{ enabled = false }}
feedback = {{ enabled = false }}
features = {{ plugins = false, apps = false, shell_snapshot = false, enable_request_compression = false }}

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
requires_openai_auth = true
"""
CODEX_PLACES = ("primary", "secondary")
CLAUDE_WINDOWS = {300: ("5h", "five_hour"), 10080: ("7d", "seven_day")}  # it knows no other durations


def packaged_program(package, path):
    """Found without importing the package, which takes seconds."""
    spec = importlib.util.find_spec(package)
    if not spec or not (program := Path(spec.origin).parent / path).is_file():
        unavailable(f"The package {package}, which carries the real program, is not installed.")
    return program


class RealCodex:
    id, name = "codex", "Codex"

    def __init__(self, sandbox):
        self.program = packaged_program("codex_cli_bin", "bin/codex")
        sandbox.alias(self.id, self.program)
        self.model = ResponsesServer(sandbox.project)
        self.home = sandbox.folder("home/.codex")
        self.config = self.home / "config.toml"
        self.config.write_text(CODEX_CONFIG.format(url=self.model.url))
        self._plan = "plus"
        self._auth = self.home / "auth.json"
        self._auth.write_text(json.dumps({"auth_mode": "apikey", "OPENAI_API_KEY": "dummy"}))

    def sign_out(self):
        self._auth.unlink()

    def subscribe(self, email="test@example.invalid", plan="plus"):
        self._plan = plan
        account = {"chatgpt_plan_type": plan, "chatgpt_account_id": "account", "chatgpt_user_id": "user"}
        claims = {"email": email, "exp": 2**32, "https://api.openai.com/auth": account}
        parts = [json.dumps(part).encode() for part in ({"alg": "none"}, claims, "unsigned")]
        token = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)
        tokens = {"id_token": token, "access_token": token, "refresh_token": "dummy", "account_id": "account"}
        now = datetime.now(UTC).isoformat()
        self._auth.write_text(json.dumps({"auth_mode": "chatgpt", "last_refresh": now, "tokens": tokens}))
        routing = {
            "workspace_backend_origin": "https://127.0.0.1",
            "account_routing_override": "NO_CONSTRAINT",
        }
        self.model.pages["/wham/accounts/check"] = {"accounts": [{"id": "account", **routing}]}

    def has_usage(self, *windows, extra=False, scoped=None):
        """What a usage read finds from now on. `scoped` maps a model's name to windows of its own."""
        self.model.pages["/wham/usage"] = {
            "plan_type": self._plan,
            "rate_limit": codex_limit(windows),
            "credits": {"has_credits": extra, "unlimited": False, "balance": "25" if extra else "0"},
            "additional_rate_limits": [
                {"limit_name": name, "metered_feature": f"codex_{number}", "rate_limit": codex_limit(own)}
                for number, (name, own) in enumerate((scoped or {}).items())
            ],
        }

    def reporting(self, *windows):
        values = {}
        for place, (minutes, used, resets_at) in zip(CODEX_PLACES, windows, strict=False):
            figures = {"used-percent": used, "window-minutes": minutes, "reset-at": int(resets_at)}
            values |= {f"x-codex-{place}-{name}": figure for name, figure in figures.items()}
        return Headers(values)

    def limit_reached(self, resets_at, minutes=300):
        facts = {"plan_type": self._plan, "resets_at": int(resets_at)}
        headers = self.reporting((minutes, 100, resets_at)).values
        return Fail(429, "The usage limit has been reached", "usage_limit_reached", facts, headers)

    def no_credits(self):
        return Fail(429, "You exceeded your current quota.", "insufficient_quota")

    def no_access(self):
        return Fail(404, "The model does not exist.", extra={"code": "model_not_found"})


def codex_limit(windows):
    is_reached = any(used >= 100 for _, used, _ in windows)
    limit = {"allowed": not is_reached, "limit_reached": is_reached}
    for place, (minutes, used, resets_at) in zip(CODEX_PLACES, windows, strict=False):
        limit[f"{place}_window"] = {
            "used_percent": used,
            "limit_window_seconds": minutes * 60,
            "reset_after_seconds": int(resets_at - time.time()),
            "reset_at": int(resets_at),
        }
    return limit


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

    def sign_out(self):
        """Like `subscribe`, this counts only before a launcher is made, which copies the environment."""
        del self._environment["ANTHROPIC_API_KEY"]

    def subscribe(self):
        self._environment["CLAUDE_CODE_OAUTH_TOKEN"] = "dummy-subscription"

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
        if "CLAUDE_CODE_OAUTH_TOKEN" not in self._environment:
            return Fail(400, "Your credit balance is too low to access the Anthropic API.")
        details = {"details": {"error_code": "credits_required"}}
        headers = unified({"overage-disabled-reason": "out_of_credits"})
        return Fail(429, "Usage credits are required.", "rate_limit_error", details, headers)

    def no_access(self):
        return Fail(404, "The model does not exist.", "not_found_error")


def unified(values):
    return {f"anthropic-ratelimit-unified-{name}": value for name, value in values.items()}
