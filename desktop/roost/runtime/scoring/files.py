"""Scorecards on the disk. These functions block."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from roost.host.whole_files import write_whole
from roost.model.errors import RoostError
from roost.model.scorecard import Scorecard
from roost.runtime.routing.evidence import format_fault
from roost.workspace.project_file import text_of


@dataclass(frozen=True)
class _AnyFormat:
    format: int


def read_card(file: Path) -> Scorecard:
    text = text_of(file)
    try:
        if fault := format_fault(msgspec.json.decode(text, type=_AnyFormat, strict=False).format):
            raise RoostError(f"{file} cannot be read. {fault}")
        card = msgspec.json.decode(text, type=Scorecard, strict=False)
    except (msgspec.DecodeError, RecursionError) as error:
        raise RoostError(f"{file} is not a scorecard: {error}.") from error
    return replace(card, scores=tuple(replace(each, agent=each.agent.lower()) for each in card.scores))


def write_json(file: Path, value: object) -> None:
    write_whole(file, msgspec.json.format(msgspec.json.encode(value)).decode() + "\n")
