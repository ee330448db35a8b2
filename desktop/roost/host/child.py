"""A running program: talking to it in JSON lines, or letting it run to its end."""

import asyncio
import logging
import os
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass

from roost.host import processes
from roost.host.json_lines import Message, Oversized, Stray, encode_line, read_lines
from roost.host.path_map import PathMap
from roost.host.tasks import Tasks, to_the_end
from roost.model import limits

log = logging.getLogger(__name__)

_LAST_WORDS_SECONDS = 0.5


@dataclass(frozen=True)
class Finished:
    exit_code: int | None
    output: bytes
    diagnostic: str

    @property
    def text(self) -> str:
        """Without the last line end. A file name that is not UTF-8 survives the way back."""
        return os.fsdecode(self.output).removesuffix("\n")

    @property
    def names(self) -> list[str]:
        """Of output in which each ends with a null, as Git's does with `-z`."""
        return os.fsdecode(self.output).split("\0")[:-1]


class ExitWatcher(asyncio.subprocess.SubprocessStreamProtocol):
    """Tells when a process exits. `Process.wait` also waits for every grandchild that holds its pipes."""

    def __init__(self) -> None:
        super().__init__(limit=limits.MIB, loop=asyncio.get_running_loop())
        self.exited = asyncio.Event()

    def process_exited(self) -> None:
        super().process_exited()
        self.exited.set()


class Child:
    """Whoever starts a child ends it, also after it has exited by itself."""

    def __init__(
        self, transport: asyncio.SubprocessTransport, streams: ExitWatcher, on_end: Callable[[int], None]
    ) -> None:
        assert streams.stdin and streams.stdout and streams.stderr
        self.pid = transport.get_pid()
        self.stdout = streams.stdout
        self.paths = PathMap({})
        self._stdin = streams.stdin
        self._transport = transport
        self._exited = streams.exited
        self._on_end = on_end
        self._noise = b""
        self._was_cut_short = False  # by Roost, so how it exited says nothing about the cause
        self._ending: asyncio.Task[None] | None = None
        self._tasks = Tasks()
        self._stderr_drained = self._tasks.start(self._drain(streams.stderr))
        self._tasks.start(self._close_pipes_after_exit())

    @property
    def exit_code(self) -> int | None:
        return self._transport.get_returncode()

    def send(self, message: object) -> None:
        """Never blocks or raises: a child that is gone shows as the end of `messages`."""
        if not self._stdin.is_closing():
            self._stdin.write(encode_line(self.paths.inward(message)))

    def close_input(self, last: bytes = b"") -> None:
        if last and not self._stdin.is_closing():
            self._stdin.write(last)
        self._stdin.close()

    async def messages(self) -> AsyncIterator[Message | Oversized]:
        """What the child prints, until it exits. Lines that are not JSON only join the diagnostic."""
        async for line in read_lines(self.stdout, limits.AGENT_LINE_BYTES):
            if isinstance(line, Stray):
                log.info("Process %d printed a line that is not JSON", self.pid)
                self._remember(line.text.encode() + b"\n")
            else:
                yield line if isinstance(line, Oversized) else self.paths.outward(line)

    async def diagnostic(self) -> str:
        """How it exited, if it is doing so, and the last that it said outside the protocol."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LAST_WORDS_SECONDS):
                await self._exited.wait()
                await asyncio.wait([self._stderr_drained])
        said = self._noise.decode(errors="replace").strip()
        if (code := self.exit_code) is None or self._was_cut_short:
            return said
        return f"{said}\n{f'Exit status {code}' if code >= 0 else f'Ended by signal {-code}'}".strip()

    async def finish(self, feed: bytes = b"") -> Finished:
        """Give it all of its input, and take all of its output. It is ended, also if this is cancelled."""
        try:
            self.close_input(feed)
            output = await self.stdout.read()
            await self.wait()
            return Finished(self.exit_code, output, await self.diagnostic())
        finally:
            await self.end()

    async def wait(self) -> None:
        await self._exited.wait()

    async def end(self) -> None:
        """End the child and its descendants. Safe to repeat, and it finishes even if cancelled."""
        self._ending = self._ending or asyncio.ensure_future(self._end())
        await to_the_end(self._ending)

    async def _end(self) -> None:
        if not self._exited.is_set():
            self._was_cut_short = True
            await asyncio.to_thread(lambda: processes.end(processes.tree_of(self.pid)))
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)  # whatever it forked after its tree was listed
            await self._exited.wait()
        self._close_pipes()
        await self._tasks.close()
        await asyncio.to_thread(self._on_end, self.pid)

    async def _drain(self, stderr: asyncio.StreamReader) -> None:
        while chunk := await stderr.read(limits.MIB):
            self._remember(chunk)

    def _remember(self, noise: bytes) -> None:
        self._noise = (self._noise + noise)[-limits.DIAGNOSTIC_BYTES :]

    async def _close_pipes_after_exit(self) -> None:
        # A detached grandchild can hold the pipes open, and readers would wait for ever.
        await self._exited.wait()
        await asyncio.sleep(_LAST_WORDS_SECONDS)
        self._close_pipes()

    def _close_pipes(self) -> None:
        if self._stdin.transport.get_write_buffer_size():
            self._stdin.transport.abort()
        self._transport.close()


async def start_child(
    command: list[str],
    folder: str,
    environment: dict[str, str],
    on_end: Callable[[int], None] = lambda _: None,
) -> Child:
    """In a session of its own, so that Ctrl+C in Roost's terminal reaches only Roost."""

    async def spawn() -> Child:
        transport, streams = await asyncio.get_running_loop().subprocess_exec(
            ExitWatcher, *command, cwd=folder, env=environment, start_new_session=True
        )
        return Child(transport, streams, on_end)

    # Cancelled halfway, asyncio would kill the process alone, and race with itself to reap it.
    spawning = asyncio.ensure_future(spawn())
    try:
        return await to_the_end(spawning)
    except asyncio.CancelledError:
        with suppress(OSError):
            await spawning.result().end()
        raise
