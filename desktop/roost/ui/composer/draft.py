"""Keeps what is typed and attached, for each chat, across restarts."""

import asyncio
from dataclasses import replace

from PySide6.QtCore import QObject

from roost.model.chats import Prompt
from roost.model.operations.writing import EraseDraft, ReadDraft, SaveDraft
from roost.ui.composer.attachments import Attachments
from roost.ui.composer.editor import Editor
from roost.ui.open_chat import OpenChat
from roost.ui.widgets.soon import Soon

_PAUSE_MILLISECONDS = 500


class Draft(QObject):
    def __init__(self, current: OpenChat, editor: Editor, attachments: Attachments) -> None:
        super().__init__(editor)
        self._current, self._link = current, current.link
        self._editor, self._attachments = editor, attachments
        self._key = ""
        self._is_of_a_chat = False
        self._moving = asyncio.Lock()
        self._is_edited = False
        self._saving: asyncio.Task[None] | None = None
        self._loading = self._link.latest()
        self._save_soon = Soon(self, self._save, _PAUSE_MILLISECONDS)
        editor.textChanged.connect(self._on_edit)
        attachments.edited.connect(self._on_edit)
        current.switched.connect(self._on_switched)
        current.privacy_changed.connect(self._on_privacy_changed)
        self._on_switched()

    @property
    def prompt(self) -> Prompt:
        return Prompt(self._editor.text(), self._attachments.files)

    def put_first(self, prompt: Prompt) -> None:
        """Add a prompt ahead of whatever is there, so that neither is lost."""
        self._join(prompt, self.prompt)

    def put_last(self, prompt: Prompt) -> None:
        self._join(self.prompt, prompt)

    async def give_back(self, key: str, text: str) -> None:
        """To the draft that it was typed in, in view or not."""
        stored = await self._link.run(ReadDraft(key))
        if key == self._key:
            await self._loading.finished()
            self.put_first(Prompt(text))
        else:
            await self._link.run(SaveDraft(key, replace(stored, text=f"{text}\n\n{stored.text}".rstrip())))

    def take_over(self, other: "Draft") -> None:
        async def take() -> None:
            await other.settled()
            await self.settled()
            self.put_last(other.prompt)
            other.clear()
            await self.save_now()
            await other.forget_sent(other._key)

        self._link.do(take())

    async def settled(self) -> None:
        """Waits for the stored draft, and for the files that are being attached."""
        await self._loading.finished()
        async with self._attachments.busy:
            pass

    def clear(self) -> None:
        self._attachments.set_files(())
        self._editor.clear()
        self._is_edited = False

    def set_aside(self) -> None:
        """Empty the composer for sending. The stored draft stays until `forget_sent`."""
        self._save()
        self.clear()

    async def forget_sent(self, key: str) -> None:
        await self._link.run(SaveDraft(key, self.prompt if key == self._key else Prompt()))

    async def save_now(self) -> None:
        self._save()
        if self._saving:  # which the timer may have begun an instant ago
            await asyncio.wait([self._saving])

    def _on_edit(self) -> None:
        self._is_edited = True
        self._save_soon.ask()

    def _save(self) -> None:
        self._save_soon.stop()
        was_edited, self._is_edited = self._is_edited, False
        exists = self._key in self._link.chats if self._is_of_a_chat else bool(self._key)
        if was_edited and exists:
            self._saving = self._link.do(SaveDraft(self._key, self.prompt))

    def _on_switched(self) -> None:
        if self._key == self._current.key:
            return
        self._save()
        self._key = self._current.key
        self._is_of_a_chat = self._key == self._current.id
        self.clear()
        self._loading.start(self._load(self._key))

    def _on_privacy_changed(self) -> None:
        """What is written stays in view, and is stored in the other place from this instant."""

        async def move(old: str, new: str) -> None:
            async with self._moving:
                await self._loading.finished()
                if self._key == new:
                    self._is_edited = True
                    await self.save_now()
                    await self._link.run(EraseDraft(old))

        old, self._key = self._key, self._current.key
        self._link.do(move(old, self._key))

    def _join(self, first: Prompt, last: Prompt) -> None:
        self._attachments.set_files(list(dict.fromkeys((*first.attachments, *last.attachments))))
        self._editor.set_text("\n\n".join(filter(None, (first.text, last.text))))
        self._on_edit()

    async def _load(self, key: str) -> None:
        stored = await self._link.run(ReadDraft(key))
        was_edited = self._is_edited
        if stored.text or stored.attachments:
            self.put_first(stored)
        self._is_edited = was_edited
