"""A small project with a plan of two tasks."""

from roost.model.operations.planning import StartAgent

CODE = {
    "notes/store.py": 'def load_note(name):\n    """Reads one."""\n\n    return open(name).read()\n',
    "notes/cli.py": "from notes.store import load_note\n\n\ndef show(name):\n    print(load_note(name))\n",
}
SAVING = {"notes/saving.py": "def save_note(name, text):\n    open(name, 'w').write(text)\n"}
_SPEC = """[meta]
feature = "notes"
intro = "Keep notes."
[req.1]
title = "Keep notes"
ac_1 = "A saved note survives a restart."
[task.1.1]
title = "Save a note"
status = "pending"
wave = 0
reqs = ["1.1"]
symbols = ["save_note"]
touches = ["notes/*.py"]
verify_cmd = "{check}"
[task.1.2]
title = "List notes"
status = "pending"
wave = 1
requires = ["1.1"]
reqs = ["1.1"]
"""


def plan(check="cat notes/saving.py", mode="standard"):
    return {
        "spec/workflow.kvx": f'[meta]\nactive_feature = "notes"\n[mode]\nname = "{mode}"\n',
        "spec/notes/spec.kvx": _SPEC.format(check=check),
    }


async def task_chat(desk, status="completed", **options):
    """Opens the chat of task 1.1, once its first turn has ended."""
    await desk.open()
    turn = await desk.link.run(StartAgent(str(desk.sandbox.project), "1.1", **options))
    desk.shell.navigator.open_chat(turn.chat)
    await desk.settles(status, turns=1)
    return turn.chat


def spots(desk):
    return [spot for placed in desk.page.transcript.scene.scroller.placed for spot in placed.sheet.spots]


def heard(agent, text):
    return str(agent.received).count(text)
