"""A prompt, as the content of a user message. This reads the images, so it runs off the loop."""

from roost.agents.files import as_base64
from roost.agents.wording import with_files
from roost.host.json_lines import Message
from roost.model.chats import Prompt
from roost.model.items import Attachment


def content_of(prompt: Prompt) -> str | list[Message]:
    text = with_files(prompt.text, prompt.attachments)
    if text.startswith("/") and not prompt.is_command:
        text = f" {text}"  # only a slash in the very first place starts a command
    if not (images := [_image(each) for each in prompt.attachments if each.is_image]):
        return text
    return [*images, {"type": "text", "text": text}] if text.strip() else images


def _image(attachment: Attachment) -> Message:
    data = as_base64(attachment)
    return {"type": "image", "source": {"type": "base64", "media_type": attachment.media_type, "data": data}}
