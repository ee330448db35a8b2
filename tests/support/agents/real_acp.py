"""The real OpenCode and Jcode, installed in a sandbox and pointed at a scripted model."""

import json
from pathlib import Path

from tests.support.agents.completions_api import CompletionsServer
from tests.support.agents.steps import Call, Delegate, Edit, Look, Plan, Run, Use, Write
from tests.support.waiting import unavailable

PACKAGES = Path(__file__).parents[3] / ".tools/agents/node_modules"
JCODE_CONFIG = """\
[provider]
default_provider = "north"

[providers.north]
type = "openai-compatible"
base_url = "{url}/v1"
auth = "none"
default_model = "swift"
supports_reasoning_effort = true
models = [{{ id = "swift", input = ["text", "image"] }}, {{ id = "deep" }}]
"""


def installed_program(pattern):
    if not (program := next(PACKAGES.glob(pattern), None)):
        unavailable(f"{pattern} is not installed. `sh packaging/setup.sh test` installs it.")
    return program


class RealOpenCode:
    id, name = "opencode", "OpenCode"

    def __init__(self, sandbox):
        sandbox.alias(self.id, installed_program("opencode-*/bin/opencode"))
        self.model = CompletionsServer(sandbox.project, self._call)
        self.config = sandbox.folder("home/.config/opencode") / "opencode.json"
        off = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
        sandbox.environment |= {f"OPENCODE_DISABLE_{each}": "1" for each in off}
        sandbox.environment["npm_config_offline"] = "true"
        self.configure()

    def configure(self, **more):
        """With nothing more, its permissions are its defaults."""
        model = {
            "reasoning": True,
            "modalities": {"input": ["text", "image"], "output": ["text"]},
            "limit": {"context": 100_000, "output": 4000},
        }
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"},
            "models": {"swift": model, "deep": model},
        }
        config = {
            "$schema": "https://opencode.ai/config.json",  # or OpenCode adds it to the file
            "model": "north/swift",
            "enabled_providers": ["north", "south"],
            "provider": {"north": provider, "south": provider},
            "share": "disabled",
            "shell": "/bin/sh",  # the sandbox's SHELL runs nothing
        }
        self.config.write_text(json.dumps(config | more))

    def register(self, name, command):
        """An MCP server, in the user's own configuration."""
        servers = json.loads(self.config.read_text()).get("mcp", {})
        self.configure(mcp=servers | {name: {"type": "local", "command": command}})

    def _call(self, step):
        project = self.model.project
        match step:
            case Run(command):
                return Call("bash", {"command": command, "description": "A scripted command"})
            case Write(path, content):
                return Call("write", {"filePath": str(project / path), "content": content})
            case Edit(path, old, new):
                return Call("edit", {"filePath": str(project / path), "oldString": old, "newString": new})
            case Look(path):
                return Call("read", {"filePath": str(project / path)})
            case Plan(steps):
                todos = [{"content": k, "status": v, "priority": "high"} for k, v in steps.items()]
                return Call("todowrite", {"todos": todos})
            case Use(server, tool, arguments):
                return Call(f"{server}_{tool}", arguments)
            case Delegate(prompt):
                return Call(
                    "task", {"description": "Look into it", "prompt": prompt, "subagent_type": "general"}
                )
        return step


class RealJcode:
    id, name = "jcode", "Jcode"

    def __init__(self, sandbox):
        self.program = installed_program("@1jehuang/jcode-*/bin/jcode")
        sandbox.alias(self.id, self.program)
        self.model = CompletionsServer(sandbox.project, self._call)
        self.config = sandbox.folder("home/.jcode") / "config.toml"
        self.config.write_text(JCODE_CONFIG.format(url=self.model.url))
        sandbox.environment["JCODE_NO_TELEMETRY"] = "1"  # its preset turns updates off

    def sign_out(self):
        self.config.unlink()

    def _call(self, step):
        match step:
            case Run(command):
                return Call("bash", {"command": command})
            case Write(path, content):
                return Call("write", {"file_path": path, "content": content})
            case Edit(path, old, new):
                return Call("edit", {"file_path": path, "old_string": old, "new_string": new})
        return step
