"""The extension in model_provider/, which gives a real VS Code scripted language models."""

import json
import zipfile
from pathlib import Path

from roost.host import vscode


class EditorProvider:
    def __init__(self, sandbox):
        self._folder = sandbox.folder("provider")
        (self._folder / "log").touch()
        self.offer()
        sandbox.environment["MODEL_PROVIDER_FOLDER"] = str(self._folder)
        with zipfile.ZipFile(package := self._folder / "provider.vsix", "w") as archive:
            for file in Path(__file__).with_name("model_provider").iterdir():
                archive.write(file, f"extension/{file.name}")
        vscode.install(sandbox.environment, vsix=package)

    def offer(self, *models):
        (self._folder / "models").write_text(json.dumps(models))

    def script(self, *replies):
        """Each reply is a list of steps, as extension.js reads them."""
        (self._folder / "script").write_text(json.dumps(replies))

    @property
    def log(self):
        return [json.loads(line) for line in (self._folder / "log").read_text().split("\n")[:-1]]

    @property
    def last_parts(self):
        return [part for message in self.log[-1]["messages"] for part in message["parts"]]
