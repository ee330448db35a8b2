"""The real Codex, installed in a sandbox and pointed at a scripted model.

A usage window is `(minutes, used_percent, resets_at)`.
"""

import base64
import json
import time
from contextlib import suppress
from datetime import UTC, datetime
from http.client import HTTPException
from urllib.parse import parse_qsl, urlencode, urlsplit
from urllib.request import ProxyHandler, build_opener

import tomlkit

from tests.support.agents.real import packaged_program
from tests.support.agents.responses_api import ResponsesServer
from tests.support.agents.steps import Fail, Headers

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


class RealCodex:
    id, name = "codex", "Codex"

    def __init__(self, sandbox):
        self.program = packaged_program("codex_cli_bin", "bin/codex")
        sandbox.alias(self.id, self.program)
        self.model = ResponsesServer(sandbox.project)
        self.home = sandbox.folder("home/.codex")
        self.config = self.home / "config.toml"
        self.config.write_text(CODEX_CONFIG.format(url=self.model.url))
        sandbox.environment["CODEX_APP_SERVER_LOGIN_ISSUER"] = self.model.url
        self._plan = "plus"
        self._auth = self.home / "auth.json"
        self._auth.write_text(json.dumps({"auth_mode": "apikey", "OPENAI_API_KEY": "dummy"}))

    def register(self, name, command, **more):
        """An MCP server, in the user's own configuration."""
        entry = {"command": command[0], "args": list(command[1:]), **more}
        self.config.write_text(self.config.read_text() + tomlkit.dumps({"mcp_servers": {name: entry}}))

    def sign_out(self):
        self._auth.unlink()

    def subscribe(self, email="test@example.invalid", plan="plus"):
        tokens = self._know(email, plan) | {"account_id": "account"}
        now = datetime.now(UTC).isoformat()
        self._auth.write_text(json.dumps({"auth_mode": "chatgpt", "last_refresh": now, "tokens": tokens}))

    def come_back_from_browser(self, address, email="test@example.invalid", plan="plus", denied=False):
        """Ends a sign-in as its page would. This blocks. Codex has one port for it, so tests can collide."""
        self.model.pages["/oauth/token"] = self._know(email, plan)
        asked = dict(parse_qsl(urlsplit(address).query))
        answer = {"state": asked["state"]} | ({"error": "access_denied"} if denied else {"code": "dummy"})
        back = asked["redirect_uri"].replace("localhost", "127.0.0.1")
        with suppress(OSError, HTTPException):  # Codex may be gone before its last page is read
            build_opener(ProxyHandler({})).open(f"{back}?{urlencode(answer)}", timeout=20).close()

    def _know(self, email, plan):
        """Makes the service know this account, and gives its tokens."""
        self._plan = plan
        account = {"chatgpt_plan_type": plan, "chatgpt_account_id": "account", "chatgpt_user_id": "user"}
        claims = {"email": email, "exp": 2**32, "https://api.openai.com/auth": account}
        parts = [json.dumps(part).encode() for part in ({"alg": "none"}, claims, "unsigned")]
        token = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)
        routing = {
            "workspace_backend_origin": "https://127.0.0.1",
            "account_routing_override": "NO_CONSTRAINT",
        }
        self.model.pages["/wham/accounts/check"] = {"accounts": [{"id": "account", **routing}]}
        return {"id_token": token, "access_token": token, "refresh_token": "dummy"}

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
