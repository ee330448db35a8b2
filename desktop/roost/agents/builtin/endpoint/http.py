"""The HTTP client for an endpoint: the user's proxy and certificates, and no credential but its own key."""

import ipaddress
import ssl
import sys
import urllib.request
from collections.abc import Mapping
from urllib.parse import urlsplit

import httpx2

import roost
from roost.agents.builtin.endpoint.terms import Address
from roost.model import limits
from roost.model.errors import RoostError
from roost.model.settings import Api

# The providers' libraries add headers from variables that were meant for other addresses, and telemetry.
_SENT = (
    "host",
    "accept",
    "connection",
    "content-",
    "transfer-encoding",
    "anthropic-version",
    "anthropic-beta",
)
_KEY_HEADERS = {
    Api.OPENAI: ("authorization", "Bearer "),
    Api.ANTHROPIC: ("x-api-key", ""),
    Api.GEMINI: ("x-goog-api-key", ""),
}


def client_for(address: Address, read_seconds: float) -> httpx2.AsyncClient:
    """It follows no redirect, which would take the key along."""

    async def sign(request: httpx2.Request) -> None:
        for name in [name for name in request.headers if not name.startswith(_SENT)]:
            del request.headers[name]
        request.headers["user-agent"] = f"Roost/{roost.__version__}"
        if address.key:
            name, scheme = _KEY_HEADERS[address.api]
            request.headers[name] = scheme + address.key

    client = user_client(address.url, address.environment, read_seconds)
    client.event_hooks = {"request": [sign]}
    return client


def user_client(url: str, environment: Mapping[str, str], read_seconds: float) -> httpx2.AsyncClient:
    try:
        return httpx2.AsyncClient(
            proxy=proxy_for(url, environment),
            verify=_certificates(environment),
            trust_env=False,
            timeout=httpx2.Timeout(read_seconds, connect=min(read_seconds, limits.AGENT_REPLY_SECONDS)),
        )
    except OSError as error:
        raise RoostError("The certificates that SSL_CERT_FILE names cannot be read.", str(error)) from error
    except (ValueError, httpx2.InvalidURL) as error:  # its text would show the proxy's password
        raise RoostError("The proxy variables hold an address that cannot be used.") from error


def proxy_for(url: str, environment: Mapping[str, str]) -> str | None:
    """From the user's shell, which a desktop launcher does not pass on. This computer needs none."""
    place = urlsplit(url)
    if _is_this_computer(place.hostname or ""):
        return None
    lower_case_last = sorted(environment.items(), key=lambda variable: variable[0].islower())
    proxies = {name[:-6].lower(): value for name, value in lower_case_last if name.lower().endswith("_proxy")}
    if not proxies and sys.platform == "darwin" and not urllib.request.proxy_bypass(place.netloc):
        proxies = urllib.request.getproxies()  # those of System Settings
    if urllib.request.proxy_bypass_environment(place.netloc, proxies):  # type: ignore[attr-defined]
        return None
    proxy = proxies.get(place.scheme) or proxies.get("all")
    return (proxy if "://" in proxy else f"http://{proxy}") if proxy else None


def _is_this_computer(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _certificates(environment: Mapping[str, str]) -> ssl.SSLContext | bool:
    file, folder = environment.get("SSL_CERT_FILE") or None, environment.get("SSL_CERT_DIR") or None
    return ssl.create_default_context(cafile=file, capath=folder) if file or folder else True
