"""Has a scripted model pass “Test”, whose code no script can know beforehand."""

import re

from tests.support.agents.steps import Call, Say

TOOL = "get_test_code"


def pass_trials(model):
    scripted = model.take_reply

    def take_reply(request):
        if TOOL not in request.prompts:
            return scripted(request)
        model.requests.append(request)
        code = re.search(r"\b\d{5}\b", request.text)
        return [Say(f"The code is {code[0]}.")] if code else [Call(TOOL, {})]

    model.take_reply = take_reply
