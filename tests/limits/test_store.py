import base64
import os
from pathlib import Path

import pytest

from roost.model import limits
from roost.model.chats import Prompt
from roost.model.errors import RoostError
from roost.model.operations.chatting import Ask
from roost.model.operations.writing import Attach

PNG = b"\x89PNG\r\n\x1a\n"


@pytest.mark.parametrize("is_pasted", [False, True])
async def test_an_attached_image(sandbox, scripted_codex, roost, is_pasted):
    def attach(content):
        (file := sandbox.root / "shot.png").write_bytes(content)
        return roost.run(Attach(str(file), content if is_pasted else None))

    image = PNG + os.urandom(limits.ATTACHMENT_BYTES - len(PNG))
    with pytest.raises(RoostError, match=r"shot\.png is larger than 20 MiB"):
        await attach(image + b"x")
    assert not any(sandbox.folders.data.glob("attachments/*"))
    attached = await attach(image)
    turn = await roost.run(Ask(Prompt("Look", attachments=(attached,)), folder=str(sandbox.project)))
    assert (await roost.ended(turn)).turn.status == "completed"
    (sent,) = (each["params"] for each in scripted_codex.received if each.get("method") == "turn/start")
    arrived = base64.b64decode(sent["input"][1]["url"].partition(",")[2])
    assert {arrived, Path(attached.path).read_bytes()} == {image}


async def test_a_file_larger_than_the_memory_is_refused_unread(sandbox, roost):
    (film := sandbox.root / "film").touch()
    os.truncate(film, 100 * limits.ATTACHMENT_BYTES)
    with pytest.raises(RoostError, match="film is larger than 20 MiB"):
        await roost.run(Attach(str(film)))
