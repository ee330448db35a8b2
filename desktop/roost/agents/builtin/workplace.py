"""Where one session works, and the keys that must not get out of it."""

from collections.abc import Mapping

from roost.agents.builtin.endpoint import Endpoint
from roost.host.launcher import Launcher
from roost.model.agents import SessionSpec
from roost.model.editors import unsaved_in

HIDDEN = "[a key that Roost hides]"
_SHORTEST_KEY = 16  # local servers are given words such as "ollama", which also occur elsewhere
_PROVIDERS_VARIABLES = (
    "OPENAI_API_KEY",
    "OPENROUTER_API_KEY",
    "AZURE_OPENAI_API_KEY",
    "CODEX_API_KEY",
    "ANTHROPIC_API_KEY",
    "ANTHROPIC_AUTH_TOKEN",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "GEMINI_API_KEY",
    "GOOGLE_API_KEY",
    "DEEPSEEK_API_KEY",
    "GROQ_API_KEY",
    "MISTRAL_API_KEY",
    "XAI_API_KEY",
)


class Workplace:
    def __init__(
        self, spec: SessionSpec, endpoint: Endpoint, launcher: Launcher, environment: Mapping[str, str]
    ) -> None:
        assert spec.diary and spec.guide
        self.spec, self.diary, self.guide = spec, spec.diary, spec.guide
        self.folder = spec.folder
        self.endpoint = endpoint
        self.launcher = launcher
        self.readable: set[str] = set()  # beyond the folder: attachments, and the chosen skills' folders
        named = {*_PROVIDERS_VARIABLES, *spec.key_variables, endpoint.settings.key_env}
        keys = {endpoint.key or "", *(environment.get(name, "").strip() for name in named)}
        self._keys = [key for key in keys if len(key) >= _SHORTEST_KEY]
        # A key may also stand under another name.
        self.withheld = named | {name for name, value in environment.items() if self.hide(value) != value}
        self.environment = {name: value for name, value in environment.items() if name not in self.withheld}

    def hide(self, text: str) -> str:
        """For whatever comes from a file or a command: it is stored, and goes to the model."""
        for key in self._keys:
            text = text.replace(key, HIDDEN)
        return text

    def unsaved_files(self) -> tuple[str, ...]:
        return unsaved_in(self.folder, self.spec.buffers.windows) if self.spec.buffers else ()

    async def unsaved_text(self, path: str) -> str | None:
        return await self.spec.buffers.read(path) if self.spec.buffers else None
