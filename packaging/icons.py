"""The application's icon: the window's bird, on a tile of the accent colour."""

import re
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from roost.host.folders import bundled

_TILE = """\
<svg xmlns="http://www.w3.org/2000/svg" width="128" height="128" viewBox="0 0 128 128">
  <rect x="10" y="10" width="108" height="108" rx="24" fill="#0d67a5"/>
  <g transform="translate(25 25) scale(3.25)" fill="none" stroke="#fff" stroke-width="1.8"
     stroke-linecap="round" stroke-linejoin="round">{bird}</g>
</svg>
"""


def drawing() -> str:
    bird = (bundled("resources") / "icons" / "bird.svg").read_text()
    return _TILE.format(bird="".join(re.findall(r"<path [^>]*/>", bird)))


def write_png(file: Path, size: int) -> None:
    image = QImage(size, size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(drawing().encode()).render(painter)
    file.parent.mkdir(parents=True, exist_ok=True)
    if not image.save(str(file)):
        raise OSError(f"{file} cannot be written")
