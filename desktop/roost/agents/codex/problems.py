"""Why a Codex turn failed, in plain words."""

from roost.agents.codex.about import INFO
from roost.agents.shapes import as_json, text_at
from roost.agents.wording import explain
from roost.model.errors import Failure, Problem

_BY_NAME = {
    "unauthorized": Failure.SIGN_IN,
    "usageLimitExceeded": Failure.USAGE,
    "rateLimitExceeded": Failure.RATE,
    "modelNotFound": Failure.MODEL,
    "contextWindowExceeded": Failure.CONTEXT,
    "internalServerError": Failure.SERVER,
    "serverOverloaded": Failure.SERVER,
}
_BY_STATUS = {"401": Failure.SIGN_IN, "429": Failure.RATE}


def problem_of(error: object) -> Problem:
    said = text_at(error, "message")
    cause = error.get("codexErrorInfo") if isinstance(error, dict) else None
    if "model is not supported" in said:
        failure = Failure.MODEL
    elif isinstance(cause, dict):
        statuses = [str(each.get("httpStatusCode")) for each in cause.values() if isinstance(each, dict)]
        failure = _BY_STATUS.get("".join(statuses), Failure.OTHER)
    else:
        failure = _BY_NAME.get(text_at(cause), Failure.OTHER)
    return explain(INFO, failure, said, as_json(error))
