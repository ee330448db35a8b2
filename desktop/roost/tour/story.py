"""What the scripted agents say and do. The data is in resources/tour/story.toml."""

import tomllib
from dataclasses import dataclass

import msgspec

from roost.host.folders import bundled
from roost.model.tour import TourTask


class _Beat(msgspec.Struct, tag_field="do", tag=str.lower, frozen=True, forbid_unknown_fields=True):
    pass


class Say(_Beat, frozen=True):
    text: str


class Read(_Beat, frozen=True):
    path: str


class Edit(_Beat, frozen=True):
    path: str
    old: str
    new: str  # `$answer` is the number that the last question gave
    done_if: str = ""  # a file that has this, or else `new`, is left alone: a task may be sent twice


class Run(_Beat, frozen=True):
    """It asks for approval, and then says one of two things."""

    command: str
    reason: str
    allowed: str
    denied: str


class Ask(_Beat, frozen=True):
    """For a number."""

    header: str
    text: str
    options: dict[str, str]  # each with its description
    default: str
    unanswered: str
    misunderstood: str


class Resolve(_Beat, frozen=True):
    """Keeps both sides of each conflict of a merge."""


Beat = Say | Read | Edit | Run | Ask | Resolve


@dataclass(frozen=True)
class Part(TourTask):
    beats: tuple[Beat, ...]


@dataclass(frozen=True)
class Reply:
    """To a message that Roost itself writes."""

    cue: str
    beats: tuple[Beat, ...]


@dataclass(frozen=True)
class Story:
    approval: Part
    question: Part
    aside: Part
    replies: tuple[Reply, ...]
    off_script: str

    def beats_for(self, message: str) -> tuple[Beat, ...]:
        # An agent that takes a chat over is first told its history, which has the earlier cues.
        latest = message.rpartition("The user now says:")[2].strip()
        for part in (self.approval, self.question, self.aside):
            if latest.startswith(part.prompt) or latest.endswith(part.prompt):  # memory may come with it
                return part.beats
        cued = tuple(beat for reply in self.replies if reply.cue in latest for beat in reply.beats)
        return cued or (Say(self.off_script),)


def read_story() -> Story:
    return msgspec.convert(_read("story"), Story)


def project_files() -> dict[str, str]:
    return msgspec.convert(_read("project"), dict[str, str])


def _read(name: str) -> object:
    return tomllib.loads((bundled("resources") / "tour" / f"{name}.toml").read_text("utf-8"))
