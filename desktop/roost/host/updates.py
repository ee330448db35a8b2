"""Asking the release feed for the newest version. Only a click does so, and nothing is installed."""

import asyncio
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin

import msgspec

import roost
from roost.model import limits
from roost.model.errors import RoostError

if TYPE_CHECKING:
    import httpx2

FEED_FILE = Path(roost.__file__).with_name("update-feed.txt")  # `make package` writes it

_REDIRECTS = 5
_VERSION = re.compile(r"v?(\d{1,9}(?:\.\d{1,9}){0,3})", re.ASCII)
# No user name, space or letter outside ASCII, any of which could disguise the host.
_WEB_LINK = re.compile(r"https://[a-z\d][a-z\d.-]{0,252}(:\d{1,5})?([/?#][!-~]{0,2000})?", re.ASCII | re.I)
_LOOPBACK = re.compile(r"http://127\.0\.0\.1:\d{1,5}/[!-~]*", re.ASCII)


@dataclass(frozen=True)
class Release:
    version: str
    link: str

    @property
    def is_newer(self) -> bool:
        return _numbers(self.version) > _numbers(roost.__version__)


class _Entry(msgspec.Struct):
    """The names are those of a GitHub release, so its address for the latest one serves as a feed."""

    tag_name: str
    html_url: str


def is_web_link(address: str) -> bool:
    return bool(_WEB_LINK.fullmatch(address))


def is_feed_address(address: str) -> bool:
    return is_web_link(address) or bool(_LOOPBACK.fullmatch(address))


async def latest_release() -> Release | None:
    """None if this build has no feed."""
    if not (feed := await asyncio.to_thread(_configured_feed)):
        return None
    try:
        entry = msgspec.json.decode(await _fetch(feed), type=_Entry)
    except (ValueError, RecursionError) as error:
        raise RoostError("The release feed's answer is not a release.") from error
    if not (version := _VERSION.fullmatch(entry.tag_name)):
        raise RoostError("The release feed's answer has no version number.")
    if not is_web_link(entry.html_url):
        raise RoostError("The release feed's download link is not an https address.")
    return Release(version[1], entry.html_url)


def _configured_feed() -> str:
    return FEED_FILE.read_text().strip() if FEED_FILE.exists() else ""


async def _fetch(address: str) -> bytes:
    client = await asyncio.to_thread(_client)
    import httpx2

    try:
        async with client, asyncio.timeout(limits.UPDATE_FEED_SECONDS):
            for _ in range(_REDIRECTS + 1):
                async with client.stream("GET", address) as response:
                    if not response.has_redirect_location:
                        return await _body(response)
                    target = urljoin(address, response.headers["location"])
                if not (is_web_link(target) or (_LOOPBACK.fullmatch(address) and is_feed_address(target))):
                    raise RoostError("The release feed has moved to an address that is not https.")
                address = target
    except TimeoutError:
        seconds = limits.UPDATE_FEED_SECONDS
        raise RoostError(f"The release feed did not answer within {seconds:g} seconds.") from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise RoostError("The release feed cannot be reached. You may be offline.") from error
    raise RoostError("The release feed redirects too often.")


def _client() -> "httpx2.AsyncClient":
    """It blocks: the import is slow, and so is reading the certificates."""
    import httpx2

    # Uncompressed, so that the limit on its size means something.
    headers = {"user-agent": "Roost", "accept": "application/json", "accept-encoding": "identity"}
    try:
        return httpx2.AsyncClient(headers=headers, timeout=None)
    except (OSError, ValueError, httpx2.InvalidURL) as error:  # its text could show a proxy's password
        raise RoostError("The proxy or certificate variables hold something that cannot be used.") from error


async def _body(response: "httpx2.Response") -> bytes:
    if not response.is_success:
        raise RoostError(f"The release feed answered with status {response.status_code}.")
    body = b""
    async for piece in response.aiter_raw():
        if len(body := body + piece) > limits.UPDATE_FEED_BYTES:
            raise RoostError(f"The release feed's answer is over {limits.UPDATE_FEED_BYTES:,} bytes.")
    return body


def _numbers(version: str) -> list[int]:
    """Padded, so that 1.2 and 1.2.0 are the same."""
    return [*map(int, re.findall(r"\d+", version)), 0, 0, 0][:4]
