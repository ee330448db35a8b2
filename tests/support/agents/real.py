"""The real programs, installed in a sandbox and pointed at a scripted model."""

import base64
import importlib.util
import json
from datetime import UTC, datetime
from pathlib import Path

from tests.support.agents.messages_api import MessagesServer
from tests.support.agents.responses_api import ResponsesServer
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
        self._auth = self.home / "auth.json"
        self._auth.write_text(json.dumps({"auth_mode": "apikey", "OPENAI_API_KEY": "dummy"}))

    def sign_out(self):
        self._auth.unlink()

    def subscribe(self):
        account = {"chatgpt_plan_type": "plus", "chatgpt_account_id": "account", "chatgpt_user_id": "user"}
        claims = {"email": "test@example.invalid", "exp": 2**32, "https://api.openai.com/auth": account}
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
