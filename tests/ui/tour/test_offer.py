import pytest

from tests.support.desk import Desk
from tests.support.outside import virtual_screen
from tests.support.waiting import until


@pytest.fixture
def desk(sandbox):
    return Desk(sandbox)


@pytest.mark.slow
async def test_the_welcome_page_starts_the_tour_beside_itself_or_says_why_not(sandbox, desk):
    await desk.launch()
    await desk.has_started()
    await desk.click("Take the tour")
    await desk.sees("The tour needs a desktop")

    with virtual_screen() as screen:
        sandbox.environment["DISPLAY"] = screen.display
        await desk.click("Take the tour")
        await until(lambda: screen.windows("^Tour - Roost"))
        assert not desk.button("Take the tour") and not desk.link.projects
        screen.focus()
        await until(lambda: screen.xdotool("key", "ctrl+q") or desk.button("Take the tour"))
    assert not list((sandbox.root / "tmp").iterdir())
