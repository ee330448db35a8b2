"""An agent's form of text fields, as questions, and the shape in which it takes the answers."""

from roost.agents.shapes import as_json, parse_each, text_at, value_at
from roost.host.json_lines import Message
from roost.model.decisions import Answer, Option, Question, Request, RequestKind

METHOD = "elicitation/create"


def request_for(params: Message) -> Request | None:
    """None for a form with any other kind of field."""
    fields = value_at(params, "requestedSchema", "properties")
    if not isinstance(fields, dict) or {text_at(field, "type") for field in fields.values()} != {"string"}:
        return None
    questions = tuple(_question(name, field, text_at(params, "message")) for name, field in fields.items())
    return Request(RequestKind.QUESTION, questions=questions, raw=as_json(params))


def result_of(answer: Answer | None) -> Message:
    if not (answer and answer.allow):
        return {"action": "decline" if answer else "cancel"}
    return {"action": "accept", "content": {name: ", ".join(said) for name, said in answer.replies.items()}}


def _question(name: str, field: Message, message: str) -> Question:
    offered = parse_each(field.get("oneOf"), dict)
    options = tuple(Option(text_at(each, "const"), text_at(each, "description")) for each in offered)
    return Question(name, text_at(field, "description") or message, text_at(field, "title"), options)
