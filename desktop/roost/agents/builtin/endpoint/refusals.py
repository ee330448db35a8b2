"""An endpoint's failures in plain words."""

from roost.agents.builtin.endpoint.terms import Address, Refusal
from roost.agents.shapes import text_at
from roost.agents.wording import one_line
from roost.model import limits
from roost.model.errors import Failure

_BY_STATUS = {
    401: Failure.SIGN_IN,
    402: Failure.CREDITS,
    403: Failure.MODEL,
    404: Failure.MODEL,
    408: Failure.SERVER,
    429: Failure.RATE,
}


def refusal(
    address: Address, failure: Failure, diagnostic: str, body: object = None, retry_after: float | None = None
) -> Refusal:
    name, said = address.name, _message_in(body)
    wants_key = "refused its key" if address.key else "needs a key"
    sentences = {
        Failure.SIGN_IN: f"{name} {wants_key}. Set one in Settings.",
        Failure.CREDITS: f"{name} needs credits for this model, and the account has none.",
        Failure.RATE: f"{name} is being rate-limited. Try again shortly.",
        Failure.MODEL: f"{name} has no such model at {address.url}, or this key may not use it.",
        Failure.CONTEXT: "This conversation no longer fits the model. Compact it, or start a new chat.",
        Failure.SERVER: f"{name} got no answer from {address.url}. Check that it can be reached.",
    }
    if said:
        sentences[Failure.SERVER] = f"{name}'s server failed: {one_line(_hidden(said, address))}"
    other = f"{name} refused the request" + (f": {one_line(_hidden(said, address))}" if said else ".")
    diagnostic = _hidden(diagnostic, address)[: limits.DIAGNOSTIC_BYTES]
    return Refusal(sentences.get(failure, other), diagnostic, failure, retry_after)


def failure_of(status: int, body: object) -> Failure:
    if "API_KEY_INVALID" in str(body):  # Gemini says so with a 400
        return Failure.SIGN_IN
    return Failure.SERVER if status >= 500 else _BY_STATUS.get(status, Failure.OTHER)


def _message_in(body: object) -> str:
    if not isinstance(body, dict):
        return ""
    error = body.get("error")
    return error if isinstance(error, str) else text_at(body, "message") or _message_in(error)


def _hidden(text: str, address: Address) -> str:
    """A server may quote the key that it refuses."""
    return text.replace(address.key, "[key]") if address.key else text
