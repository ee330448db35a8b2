"""Rules for a model endpoint's address, key and names. No complaint repeats a text that may be a key."""

import ipaddress
import re
from urllib.parse import urlsplit

NOT_A_NAME = "that looks like a key, where the name of its variable belongs, such as OPENAI_API_KEY"

_PORTS = {"http": 80, "https": 443}
_KEY_BEGINNINGS = ("sk-", "AIza")
_ROUTES = ("/chat/completions", "/messages")  # which providers' examples show after the base


def origin_of(url: str) -> str:
    """Scheme, host and port, spelt one way. A key is good for one origin."""
    parts = urlsplit(url)
    host = f"[{parts.hostname}]" if ":" in (parts.hostname or "") else parts.hostname
    port = "" if parts.port in (None, _PORTS.get(parts.scheme)) else f":{parts.port}"
    return f"{parts.scheme}://{host}{port}"


def is_in_the_clear(url: str) -> bool:
    """What is sent there crosses a network unencrypted."""
    parts = urlsplit(url)
    try:
        is_here = ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        is_here = parts.hostname == "localhost"
    return parts.scheme == "http" and not is_here


def check_url(url: str) -> None:
    if not url.lower().startswith(("http://", "https://")):
        raise ValueError("the address must begin with http:// or https://")
    if " " in url or not url.isprintable():
        raise ValueError("the address has a space or an invisible character in it")
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        has_host = False
    if not has_host:
        raise ValueError("the address needs a host, and its port must be a number from 1 to 65535")
    has_key = any(step.startswith(_KEY_BEGINNINGS) for step in parts.path.split("/"))
    if has_key or "@" in parts.netloc or "?" in url or "#" in url:
        raise ValueError(
            "the address is saved in a plain file, so it cannot hold a key, a password, a ? or a #. "
            "Give the key by the keyring or a variable"
        )
    if route := next((each for each in _ROUTES if parts.path.rstrip("/").endswith(each)), None):
        raise ValueError(f"the address is the API's base, so leave out {route}")


def check_key_variable(name: str) -> None:
    is_jumbled = len(name) >= 24 and name not in (name.upper(), name.lower()) and re.search(r"\d", name)
    has_random_part = any(
        len(word) >= 20 and not re.fullmatch("[A-Z]+|[a-z]+", word) for word in name.split("_")
    )
    if name.startswith(_KEY_BEGINNINGS) or is_jumbled or has_random_part:
        raise ValueError(NOT_A_NAME)
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError("the key's variable is named by letters, digits and _, without a $")


def check_model(name: str) -> None:
    if not name or name != name.strip() or not name.isprintable():
        raise ValueError("a model's name cannot be empty, begin or end with a space, or span lines")
