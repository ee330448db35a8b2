"""The rotating log. It records what Roost did, never prompts, replies or environments."""

import logging
import os
import re
import traceback
from collections.abc import Iterator
from contextlib import closing, contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

import roost
from roost.model import limits
from roost.model.errors import RoostError

log = logging.getLogger(__name__)

_PLACEHOLDER = re.compile(r"%[\d.]*[sdrf]")


class _Discretion(logging.Formatter):
    """An error's words can quote a prompt or a reply, and nothing tells from which chat."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self.withholds_details = False
        self.private_chats: set[str] = set()

    def admits(self, record: logging.LogRecord) -> bool:
        named = record.args if isinstance(record.args, tuple) else ()
        is_private = any(isinstance(each, str) and each in self.private_chats for each in named)
        return not is_private or record.levelno >= logging.WARNING

    def format(self, record: logging.LogRecord) -> str:
        return super().format(_without_details(record) if self.withholds_details else record)


_discretion = _Discretion()


def withhold_details() -> None:
    """Until Roost ends, the log has only its own fixed words, and the places and types of errors."""
    _discretion.withholds_details = True


def keep_out(private_chat: str) -> None:
    withhold_details()
    _discretion.private_chats.add(private_chat)


def _without_details(record: logging.LogRecord) -> logging.LogRecord:
    # A library may have put the details into the message itself.
    is_own = record.name.partition(".")[0] == roost.__name__
    lines = [_PLACEHOLDER.sub("…", str(record.msg)) if is_own else f"… ({record.module}:{record.lineno})"]
    if record.exc_info and (kind := record.exc_info[0]):
        lines += ["".join(traceback.format_tb(record.exc_info[2])) + kind.__name__]
    bare = {"msg": "\n".join(lines), "args": (), "exc_info": None, "exc_text": None, "stack_info": None}
    return logging.makeLogRecord(vars(record) | bare)


@contextmanager
def logging_to(file: Path) -> Iterator[None]:
    try:
        handler = RotatingFileHandler(
            file, maxBytes=limits.LOG_BYTES, backupCount=3, encoding="utf-8", errors="backslashreplace"
        )
    except OSError as error:
        raise RoostError(f"Roost cannot write its log {file}: {error.strerror}.") from error
    _discretion.withholds_details = False
    handler.setFormatter(_discretion)
    handler.addFilter(_discretion.admits)
    logging.getLogger().addHandler(handler)
    logging.getLogger("roost").setLevel(logging.INFO)
    log.info("Roost %s started as process %d", roost.__version__, os.getpid())
    with closing(handler):
        try:
            yield
        finally:
            log.info("Roost ended")
            logging.getLogger().removeHandler(handler)
