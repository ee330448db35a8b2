"""A prompt, as ACP content blocks. This reads the images, so it runs off the loop."""

from roost.agents.files import as_base64
from roost.agents.wording import with_files
from roost.host.json_lines import Message
from roost.model.chats import Prompt

_WORD_JOINER = "\u2060"  # invisible, and unlike a space it survives the trimming that agents do


def blocks_of(prompt: Prompt) -> list[Message]:
    text = with_files(prompt.text, prompt.attachments)
    if text.lstrip().startswith("/") and not prompt.is_command:
        text = _WORD_JOINER + text
    images = [
        {"type": "image", "mimeType": each.media_type, "data": as_base64(each)}
        for each in prompt.attachments
        if each.is_image
    ]
    return [{"type": "text", "text": text}, *images] if text.strip() or not images else images


def as_typed(text: str) -> str:
    return text.removeprefix(_WORD_JOINER)
