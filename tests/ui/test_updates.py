import roost
from roost.host import updates
from roost.model.operations.system import ChangeSetting

pytest_plugins = ["tests.support.release_feed"]


async def test_each_outcome_of_a_check_which_only_a_click_starts(feed, desk):
    await desk.open()
    desk.press("Ctrl+,")
    await desk.sees(f"Roost {roost.__version__}")
    feed.announce("v99.1")
    feed.is_answering.clear()
    await desk.click("Check for updates")
    await desk.sees("Checking…")
    assert not desk.button("Check for updates")
    feed.is_answering.set()
    await desk.sees("Roost 99.1 is available from downloads.example.invalid.")
    assert (len(feed.requests), desk.browser.visited) == (1, [])
    await desk.click("Open download page")
    assert desk.browser.visited == [feed.link]
    for theme in ("light", "dark"):
        await desk.link.run(ChangeSetting("appearance", theme))
        await desk.photograph(f"updates-{theme}")
    for change, outcome in (
        (lambda: feed.announce(roost.__version__), "Roost is up to date."),
        (feed.close, "You may be offline."),
        (updates.FEED_FILE.unlink, "This build has no release feed."),
    ):
        change()
        await desk.click("Check for updates")
        await desk.sees(outcome)
        assert "Open download page" not in desk.text()
