"""The rotating log. It records what Roost did, never prompts, replies or environments."""

import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from logging.handlers import RotatingFileHandler
from pathlib import Path

import roost
from roost.model import limits
from roost.model.errors import RoostError

log = logging.getLogger(__name__)


@contextmanager
def logging_to(file: Path) -> Iterator[None]:
    try:
        handler = RotatingFileHandler(file, maxBytes=limits.LOG_BYTES, backupCount=3, encoding="utf-8")
    except OSError as error:
        raise RoostError(f"Roost cannot write its log {file}: {error.strerror}.") from error
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.getLogger().addHandler(handler)
    logging.getLogger("roost").setLevel(logging.INFO)
    log.info("Roost %s started as process %d", roost.__version__, os.getpid())
    with closing(handler):
        try:
            yield
        finally:
            log.info("Roost ended")
            logging.getLogger().removeHandler(handler)
