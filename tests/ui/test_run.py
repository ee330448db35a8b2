from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from roost.model.text import unseen_part
from roost.ui.parallel.log import Log
from roost.ui.theme import look
from tests.support.tasks import commit
from tests.support.waiting import until

SERVER = r"""
printf '\033[32mready\033[0m on %s\n' $ROOST_PORT
echo >> starts
echo start $(grep -c '' starts)
exec sleep 600
"""


async def test_run_shows_its_log_and_port_and_outlives_its_dialog(sandbox, repository, scripted_claude, desk):
    commit(sandbox, {"serve.sh": SERVER, ".roost.toml": 'run = "sh serve.sh"'})
    await desk.open()
    await desk.finished_in_a_worktree()
    port = desk.chat.worktree.port
    await desk.click("Run")
    await desk.sees(f"ready on {port}")
    await desk.photograph("run")
    (log,) = desk.visible(Log)
    assert log.document().find("ready").charFormat().foreground().color() == look.color("ok")
    await desk.click(f"http://localhost:{port}")
    assert desk.browser.visited == [f"http://localhost:{port}"]
    await desk.click("Close")
    await desk.click("Running")
    await desk.sees(f"ready on {port}")
    await desk.sees("start 1")
    await desk.click("Run again")
    await desk.sees("start 2")
    await desk.click("Stop")
    await desk.sees("Stopped")
    assert "start 1" not in desk.text()


async def test_a_missing_command_is_explained_and_a_new_one_asks_first(
    sandbox, repository, scripted_claude, desk
):
    await desk.open()
    await desk.finished_in_a_worktree()
    await desk.click("Run")
    await desk.sees("This project has no run command")
    await desk.photograph("run-none")
    await desk.click("Close")
    commit(sandbox, {".roost.toml": 'run = "touch ran; exit 3"'})
    await desk.click("Run")
    await desk.sees("touch ran; exit 3")
    await desk.photograph("run-asks")
    await desk.click("Cancel")
    await until(lambda: desk.button("Run"))
    assert desk.link.projects[desk.chat.project].approved == ()
    await desk.click("Run")
    await desk.click("Approve and run")
    await desk.sees("Failed with exit code 3")
    await desk.click("Close")
    await until(lambda: desk.button("Run failed"))
    assert Path(desk.chat.folder, "ran").exists()


@given(
    st.lists(st.sampled_from(["a", "é😀", "\n", "\r", "\r\n", "\x1b[31m", "\x1b[0m", "\x1b[K"])), st.data()
)
def test_a_log_reads_the_same_however_its_output_arrived(application, pieces, data):
    output, whole, gradual = "".join(pieces), Log(), Log()
    for end in sorted(data.draw(st.lists(st.integers(0, len(output))))):
        gradual.show_output(output[:end])
    for log in (whole, gradual):
        log.show_output(output)
    assert gradual.toPlainText() == whole.toPlainText()


def test_an_output_that_lost_its_beginning_is_continued_and_another_is_not():
    output = "".join(f"line {number}\n" for number in range(500))
    assert unseen_part(output[:3000], output[1000:]) == output[3000:]
    assert unseen_part(output, "afresh\n") is None
