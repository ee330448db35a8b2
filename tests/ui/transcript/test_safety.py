"""Agent text is text."""

import pytest
from PySide6.QtGui import QColor, QImage, QPainter, QTextDocument
from PySide6.QtWidgets import QToolTip

from roost.model.items import Detail
from roost.ui.transcript.document import SafeDocument
from roost.ui.transcript.targets import FileLink, WebLink
from roost.ui.transcript.text.inline import inline_runs
from tests.support.history import action, message, prompt, turn
from tests.support.waiting import until
from tests.ui.transcript.stage import count_pixels

MAGENTA = QColor("magenta")


@pytest.fixture
def picture(tmp_path):
    image = QImage(40, 40, QImage.Format.Format_RGB32)
    image.fill(MAGENTA)
    image.save(str(tmp_path / "secret.png"))
    return tmp_path / "secret.png"


def drawn(document, html):
    document.setHtml(html)
    image = QImage(300, 100, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        document.drawContents(painter)
    return count_pixels(image, MAGENTA)


@pytest.mark.parametrize("html", ['<img src="{}">', '<img src="file://{}">'])
def test_a_safe_document_loads_nothing_that_a_plain_one_does(loop, picture, html):
    assert drawn(QTextDocument(), html.format(picture))
    assert not drawn(SafeDocument(), html.format(picture))


async def test_html_and_images_stay_text_wherever_they_are(stage, picture):
    tag = f'<img src="{picture}">'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><image href="{picture}"/></svg>'
    reply = f"{tag}\n\n![alt]({picture}) [file](file://{picture}) [app](vscode://x)\n\n| {tag} |\n|-|"
    detail = Detail(output=tag, images=(svg.encode(),))
    await stage.show(turn(prompt(tag), action(tag, detail=detail), message(reply)), size=(1000, 900))
    stage.click_spot("1 action")
    stage.click_spot("<img")
    await until(lambda: stage.view.visible_text().count(tag) == 5)
    assert not stage.pixels(MAGENTA)
    assert "[image: alt]" in stage.view.visible_text()
    assert not {"file", "app", "[image: alt]"} & {name for name, _ in stage.spots()}


async def test_a_returned_image_has_a_preview(stage, picture):
    await stage.show(
        turn(action("screenshot", detail=Detail(images=(picture.read_bytes(), b"\x89PNG broken"))))
    )
    stage.click_spot("screenshot (done)")
    await until(lambda: stage.pixels(MAGENTA) == 40 * 40)


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ("see https://example.com/a_(b).", WebLink("https://example.com/a_(b)")),
        ("(www.example.com)", WebLink("https://www.example.com")),
        ("write to me@example.com", WebLink("mailto:me@example.com")),
        ("in src/a.py:12, which", FileLink("/my project/src/a.py", 12)),
        ("`Makefile:3-9`", FileLink("/my project/Makefile", 3)),
        ("`/my project/файл.py:4:2`", FileLink("/my project/файл.py", 4)),
        ("[a](/my%20project/a.py#L7)", FileLink("/my project/a.py", 7)),
        ("[a](a.py:7)", FileLink("/my project/a.py", 7)),
        ("[a](docs/a.md)", FileLink("/my project/docs/a.md", 0)),
        *(
            (text, None)
            for text in (
                "at 12:30, on example.com:8080 or 127.0.0.1:80",
                "../other/a.py:1 /etc/hosts:1 [a](/my%20project2/a.py)",
                "[a](file:///my%20project/a.py) <file:///etc/passwd> [a](javascript:x) [a](//host/a)",
                "[a](smb://host/a) <vscode://file/a> [a](#top) [a]()",
            )
        ),
    ],
)
def test_what_is_a_link(text, link):
    assert [run.link for run in inline_runs(text, "/my project") if run.link] == ([link] if link else [])


async def test_links_open_unless_a_symbolic_link_leads_out_of_the_folder(stage, sandbox):
    (sandbox.project / "escape.py").symlink_to(sandbox.home / "secret.py")
    await stage.show_reply("escape.py:1 and `src/send.py:47` and [docs](https://example.com/docs)")
    opened = []
    stage.view.link_clicked.connect(opened.append)
    stage.view.file_clicked.connect(lambda path, line: opened.append((path, line)))
    stage.click("escape.py:1")
    await until(lambda: "outside" in QToolTip.text())
    stage.click("docs")
    stage.click("send.py")
    await until(lambda: len(opened) == 2)
    assert opened == ["https://example.com/docs", (str(sandbox.project / "src/send.py"), 47)]
