import pytest

import roost
from roost.host.updates import latest_release
from roost.model.errors import RoostError

pytest_plugins = ["tests.support.release_feed"]


async def refusal():
    with pytest.raises(RoostError) as caught:
        await latest_release()
    return caught.value.problem.message


async def test_versions_are_compared_as_numbers(feed, monkeypatch):
    monkeypatch.setattr(roost, "__version__", "1.9")
    for version, is_newer in {
        "v1.10": True,
        "1.9.1": True,
        "2": True,
        "1.9.0": False,
        "1.8.9": False,
    }.items():
        feed.announce(version)
        release = await latest_release()
        assert (release.version, release.link, release.is_newer) == (version.lstrip("v"), feed.link, is_newer)
    assert "1.9" not in str(feed.requests[0])


async def test_only_a_plain_version_and_an_https_link_are_taken(feed):
    for version in ("<b>9</b>", "9.0 Call this number", "9.0\n", "", "٩", "9" * 5000, "9.0-rc1"):
        feed.announce(version)
        assert "no version number" in await refusal()
    for link in (
        *("http://example.invalid/", "file:///tmp/roost", "javascript:void(0)", "https://", "https:///a"),
        *("https://good.invalid@bad.invalid/", "https://good.invalid\\@bad.invalid", "https://gооd.invalid"),
        *(f"{feed.link}\n", f"{feed.link} b", feed.link + "a" * 3000, feed.url),
    ):
        feed.announce("9.0", link)
        assert "not an https address" in await refusal()


async def test_an_answer_that_is_no_release(feed):
    deep = b'{"body":' + b"[" * 100_000
    for feed.body in (b"", b"<html>Sign in</html>", b"[]", b'{"tag_name": 9}', b'{"tag_name": "\xff"}', deep):
        assert "not a release" in await refusal()
    feed.status = 404
    assert "status 404" in await refusal()


async def test_redirects(feed):
    feed.announce("9.0")
    feed.moved = {"/latest": "/new"}
    assert await latest_release() and len(feed.requests) == 2
    feed.moved["/new"] = "/latest"
    assert "too often" in await refusal()
    feed.moved["/new"] = feed.url.replace("127.0.0.1", "localhost")
    assert "not https" in await refusal()
