"""Why a Codex turn failed, in plain words."""

import re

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
_BY_STATUS = {"401": Failure.SIGN_IN, "402": Failure.CREDITS, "429": Failure.RATE}
# Codex gives a want of credits the same name as a spent window. Only its words differ.
_NO_CREDITS = re.compile(r"^Quota exceeded|^To use Codex with|out of credits|spend cap")
_NO_ACCESS = re.compile(r"model is not supported|not have access to (the )?model")


def problem_of(error: object) -> Problem:
    said = text_at(error, "message")
    cause = error.get("codexErrorInfo") if isinstance(error, dict) else None
    if _NO_ACCESS.search(said):
        failure = Failure.MODEL
    elif cause == "usageLimitExceeded" and _NO_CREDITS.search(said):
        failure = Failure.CREDITS
    elif isinstance(cause, dict):
        statuses = [str(each.get("httpStatusCode")) for each in cause.values() if isinstance(each, dict)]
        failure = _BY_STATUS.get("".join(statuses), Failure.OTHER)
    else:
        failure = _BY_NAME.get(text_at(cause), Failure.OTHER)
    return explain(INFO, failure, said, as_json(error))
