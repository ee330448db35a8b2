"""The keys of model endpoints: in the system's keyring, or in a named variable. Never in a file."""

import asyncio
import json
import sys
from collections.abc import Mapping

from roost.host.child import start_child
from roost.model import limits
from roost.model.endpoints import origin_of
from roost.model.errors import Failure, RoostError
from roost.model.settings import AgentSettings

SERVICE = "Roost"

_COMMAND = (sys.executable, "-P", "-m", "roost.host.keyring_call")
_TROUBLES = {
    "absent": "This computer has no keyring that Roost can use. "
    "Keep the key in an environment variable, and give Roost its name.",
    "locked": "The keyring is locked. Unlock it, then try again.",
    "failed": "The keyring refused. Check that it is set up and unlocked, or keep the key in a variable.",
}


async def key_for(agent: str, settings: AgentSettings, environment: Mapping[str, str]) -> str | None:
    """None for an endpoint that needs none."""
    if settings.keyring:
        key = await _call("read", environment, account_of(agent, settings))
        lack = (
            f"The keyring has no key for {agent} at {origin_of(settings.url)}. "
            f"Give it one in Settings, or with: roost agents key {agent}"
        )
    elif settings.key_env:
        key = environment.get(settings.key_env, "")
        lack = f"The variable {settings.key_env}, which holds its key, is not set."
    else:
        return None
    if not key.strip():
        raise RoostError(lack, "", Failure.SIGN_IN)
    return cleaned(key)


def account_of(agent: str, settings: AgentSettings) -> str:
    """It names the origin, so that a changed address finds no key, however it was changed."""
    return f"{agent}@{origin_of(settings.url)}"


def cleaned(key: str) -> str:
    """An HTTP client would refuse any other, and quote it in its error."""
    if not all("!" <= letter <= "~" for letter in key.strip()):
        complaint = "The key has a space, a line break or a letter that is not ASCII in it. Copy it again."
        raise RoostError(complaint, "", Failure.SIGN_IN)
    return key.strip()


async def require_keyring(environment: Mapping[str, str]) -> None:
    """It opens no unlock prompt."""
    await _call("find", environment)


async def store_key(agent: str, settings: AgentSettings, key: str, environment: Mapping[str, str]) -> None:
    await _call("store", environment, account_of(agent, settings), cleaned(key))


async def delete_key(agent: str, settings: AgentSettings, environment: Mapping[str, str]) -> None:
    await _call("delete", environment, account_of(agent, settings))


async def _call(action: str, environment: Mapping[str, str], account: str = "", key: str = "") -> str:
    request = {"action": action, "service": SERVICE, "account": account, "key": key}
    try:
        child = await start_child(list(_COMMAND), "/", dict(environment))
    except OSError as error:
        raise RoostError("The keyring cannot be asked.", str(error)) from error
    try:
        async with asyncio.timeout(limits.AGENT_REPLY_SECONDS):
            said = await child.finish(json.dumps(request).encode())
        reply = json.loads(said.output.strip().rpartition(b"\n")[2])  # a back end may print something first
    except TimeoutError:
        raise RoostError(
            f"The keyring did not answer within {limits.AGENT_REPLY_SECONDS:g} seconds. "
            "If it is locked, unlock it, then try again."
        ) from None
    except ValueError:
        raise RoostError("The keyring cannot be asked.", said.diagnostic) from None
    if "trouble" in reply:
        diagnostic = reply["diagnostic"]
        raise RoostError(_TROUBLES[reply["trouble"]], diagnostic.replace(key, "…") if key else diagnostic)
    return str(reply.get("key") or "")
