"""The built-in agent, set up in a sandbox on a scripted endpoint of one of the three APIs."""

from contextlib import closing
from dataclasses import replace

from roost.host.settings_file import change_setting
from roost.model.settings import AgentSettings, Api, as_written
from tests.support.agents.completions_api import CompletionsServer
from tests.support.agents.gemini_api import GeminiServer
from tests.support.agents.messages_api import MessagesServer
from tests.support.agents.model_server import ModelServer
from tests.support.agents.steps import Ask, Call, Delegate, Edit, Look, Plan, Run, Use, Write

KEY = "dummy-7f3a9c1e5b2d4f6a8c0e"
CONTEXT = 100_000
# A default and another. The library shapes a request by the model's name, so two APIs need real ones.
MODELS = {
    "openai": ("swift", "deep"),
    "anthropic": ("claude-haiku-4-5", "claude-opus-4-6"),
    "gemini": ("gemini-3.8-flash", "gemini-3.1-pro-preview"),
}


def call_for(step):
    match step:
        case Run(command):
            return Call("run_command", {"command": command})
        case Write(path, content):
            return Call("write_file", {"path": path, "content": content})
        case Edit(path, old, new):
            return Call("patch_file", {"path": path, "old": old, "new": new})
        case Look(path):
            return Call("read_file", {"path": path})
        case Plan(steps):
            return Call("set_todos", {"todos": [{"text": k, "status": v} for k, v in steps.items()]})
        case Ask(question, options):
            return Call("ask_user", {"question": question, "options": list(options)})
        case Use(server, tool, arguments):
            return Call(f"mcp__{server}__{tool}", arguments)
        case Delegate(prompt, role=role):
            return Call("delegate", {"role": role, "task": prompt})
    return step


class _Completions(CompletionsServer):
    take_reply = ModelServer.take_reply


class _Messages(MessagesServer):
    take_reply = ModelServer.take_reply

    def _call(self, step):
        return call_for(step)


class RealBuiltin:
    id, name = "own", "Own key"

    def __init__(self, sandbox, api):
        self.api, self.sandbox = api, sandbox
        self.default, self.other = models = MODELS[api]
        if api == "gemini":
            self.model = GeminiServer(sandbox.project, call_for)
            listed = {"models": [{"name": f"models/{each}", "inputTokenLimit": CONTEXT} for each in models]}
        elif api == "anthropic":
            self.model = _Messages(sandbox.project)
            listed = {"data": [{"id": each, "max_input_tokens": CONTEXT} for each in models]}
        else:
            self.model = _Completions(sandbox.project, call_for)
            listed = {"data": [{"id": each, "context_length": CONTEXT} for each in models]}
        self.model.pages["/models"] = listed
        sandbox.environment["OWN_KEY"] = KEY
        url = self.model.url + "/v1" * (api == "openai")
        self.settings = AgentSettings(self.name, url=url, api=Api(api), model=self.default, key_env="OWN_KEY")
        self.configure()

    def configure(self, **changes):
        self.settings = replace(self.settings, **changes)
        change_setting(self.sandbox.folders.settings, f"agents.{self.id}", as_written(self.settings))

    def serving(self):
        with closing(self.model):
            yield self
