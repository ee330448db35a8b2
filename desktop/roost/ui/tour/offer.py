"""The card that offers the tour, which runs as a Roost of its own."""

import asyncio
import tempfile
from collections.abc import Callable

from roost.host.processes import start_detached
from roost.model.errors import RoostError
from roost.ui.link import Link
from roost.ui.tray.presence import Life
from roost.ui.widgets.button import Button
from roost.ui.widgets.card import Card
from roost.ui.widgets.layout import Growing, row
from roost.ui.widgets.text import Icon, Paragraph

_OFFER = "Take the tour"
_LOOK_SECONDS = 0.25  # a thread that waited for the tour would keep this Roost from quitting


class TourOffer(Card):
    def __init__(self, link: Link, life: Callable[[], Life]) -> None:
        button = Button(_OFFER, lambda: link.do(self._see_through(life())), icon="play")
        said = Paragraph("New here? Watch scripted agents work for a minute. It needs no account.")
        super().__init__(row(Icon("sparkles", "link"), Growing(said), button, margins=(16, 10, 16, 10)))
        self._button = button

    async def _see_through(self, life: Life) -> None:
        self._button.setEnabled(False)
        self._button.setText("Open in its own window")
        try:
            with tempfile.TemporaryFile() as errors:
                tour = start_detached([*life.program, "demo"], life.environment, errors)
                while tour.returncode is None:  # noqa: ASYNC110
                    await asyncio.sleep(_LOOK_SECONDS)
                errors.seek(0)
                said = errors.read().decode(errors="replace").strip()
        except OSError as error:
            raise RoostError("The tour cannot be started.", str(error)) from error
        finally:
            self._button.setEnabled(True)
            self._button.setText(_OFFER)
        if tour.returncode:
            _, is_explained, cause = said.rpartition("roost: ")
            message, _, diagnostic = cause.partition("\n")
            raise RoostError(*((message, diagnostic) if is_explained else ("The tour ended early.", said)))
