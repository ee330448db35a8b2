"""A bare remote, and a stand-in for `gh` that keeps its pull requests in a file."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

# Those of `gh pr view --json` that the stand-in knows.
BLANK = {"state": "OPEN", "isCrossRepository": False, "reviewDecision": "", "statusCheckRollup": []}


def check_run(name, conclusion="", started="2026-01-01T10:00:00Z"):
    status = "COMPLETED" if conclusion else "IN_PROGRESS"
    about = {"name": name, "workflowName": "CI", "startedAt": started}
    return {"__typename": "CheckRun", "status": status, "conclusion": conclusion, **about}


def status_context(context, state):
    return {"__typename": "StatusContext", "context": context, "state": state, "targetUrl": ""}


class Forge:
    def __init__(self, sandbox):
        self.folder, self.remote = sandbox.folder("forge"), sandbox.folder("forge/remote.git")
        sandbox.git("init", "-q", "--bare", folder=self.remote)
        sandbox.git("remote", "add", "origin", str(self.remote))
        sandbox.git("push", "-q", "origin", "main")
        self.program = sandbox.alias("gh", sandbox.python, "-I", __file__, self.folder)
        self._save([])

    @property
    def requests(self):
        return json.loads((self.folder / "requests").read_text())

    @property
    def calls(self):
        return [json.loads(line) for line in (self.folder / "calls").read_text().splitlines()]

    def change(self, number=1, **fields):
        self._save([each | fields if each["number"] == number else each for each in self.requests])

    def sign_out(self):
        (self.folder / "signed-out").touch()

    def _save(self, requests):
        (self.folder / "next").write_text(json.dumps(requests))
        (self.folder / "next").replace(self.folder / "requests")


def _parse(words):
    parser = argparse.ArgumentParser(allow_abbrev=False)
    verbs = parser.add_subparsers(dest="verb")
    listing, create, view = (verbs.add_parser(name) for name in ("list", "create", "view"))
    for verb, flags in ((listing, "head state json"), (create, "head base title body-file"), (view, "json")):
        for flag in flags.split():
            verb.add_argument(f"--{flag}", required=True)
    create.add_argument("--draft", action="store_true")
    view.add_argument("url")
    return parser.parse_args(words)


def _main(folder, group, *words):
    with (folder / "calls").open("a") as calls:
        calls.write(json.dumps([group, *words]) + "\n")
    if (folder / "signed-out").exists():
        print("To get started with GitHub CLI, please run:  gh auth login", file=sys.stderr)
        sys.exit(4)
    asked, requests = _parse(words), json.loads((folder / "requests").read_text())

    def tip(branch):
        command = ["git", "rev-parse", "--verify", f"refs/heads/{branch}"]
        return subprocess.check_output(command, cwd=folder / "remote.git", text=True).strip()

    def shown(request):
        whole = request | {"headRefOid": tip(request["headRefName"])}
        return {field: whole[field] for field in asked.json.split(",")}

    if asked.verb == "list":
        found = (
            it for it in requests if (it["headRefName"], it["state"]) == (asked.head, asked.state.upper())
        )
        print(json.dumps([*map(shown, found)]))
    elif asked.verb == "view":
        print(json.dumps(shown(next(each for each in requests if each["url"] == asked.url))))
    else:
        tip(asked.head), tip(asked.base)
        url = f"https://forge.invalid/shop/pull/{len(requests) + 1}"
        about = {"number": len(requests) + 1, "url": url, "title": asked.title, "body": sys.stdin.read()}
        about |= {"headRefName": asked.head, "baseRefName": asked.base, "isDraft": asked.draft}
        (folder / "requests").write_text(json.dumps([*requests, BLANK | about]))
        print(url)


if __name__ == "__main__":
    _main(Path(sys.argv[1]), *sys.argv[2:])
