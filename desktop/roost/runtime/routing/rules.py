"""The fixed rules: a request's class and a model's tier. The data is resources/routing.toml."""

import re
import tomllib
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

import msgspec

from roost.host.folders import bundled
from roost.model.agents import Offer, Probe
from roost.model.chats import Prompt, RequestClass

_READ_CHARACTERS = 4000  # of a prompt; a longer one is complex in any case
_STEP = re.compile(r"^\s*(?:[-*]|\d+[.)])\s", re.MULTILINE)


class Tier(StrEnum):
    FAST = "fast"
    BALANCED = "balanced"
    STRONGEST = "strongest"


TIER_FOR = dict(zip(RequestClass, Tier, strict=True))


@dataclass(frozen=True)
class RequestRules:
    short_characters: int
    complex_characters: int
    complex_steps: int
    work_words: frozenset[str]
    complex_words: frozenset[str]
    media: str

    def class_of(self, prompt: Prompt, previous: RequestClass | None = None) -> RequestClass:
        """`previous` is that of the chat's last request: "yes, go ahead" is as hard as what it answers."""
        text = prompt.text[:_READ_CHARACTERS].strip()
        words, is_brief = _words(text), len(text) <= self.short_characters
        is_long = len(text) >= self.complex_characters or len(_STEP.findall(text)) >= self.complex_steps
        if is_long or words & self.complex_words:
            return RequestClass.COMPLEX
        is_short = is_brief and not (prompt.attachments or prompt.card) and not words & self.work_words
        own = RequestClass.SHORT if is_short else RequestClass.REGULAR
        follows = previous if is_brief and not (is_short and text.endswith("?")) else None
        return max(own, follows or own, key=list(RequestClass).index)

    def unsupported(self, prompt: Prompt) -> str | None:
        for each in prompt.attachments:
            if (kind := each.media_type.partition("/")[0]) in ("audio", "video"):
                return f"Auto cannot route {each.name}: no agent's catalog has a model that takes {kind}."
        if re.match(self.media, prompt.text[:_READ_CHARACTERS]):
            return (
                "Auto cannot route this: the agents' models write text and code, not images, audio or video."
            )
        return None


@dataclass(frozen=True)
class TierRule:
    words: frozenset[str]
    tier: Tier
    strength: int
    description: bool = False


@dataclass(frozen=True)
class Ranked:
    offer: Offer
    tier: Tier
    strength: tuple[int, ...]


@dataclass(frozen=True)
class ModelRules:
    paid_phrases: tuple[str, ...]
    rules: tuple[TierRule, ...]

    def rank(self, offer: Offer) -> Ranked | None:
        return _rank(self.rules, offer)

    def ladder(self, probe: Probe | None) -> list[Ranked]:
        """Strongest first, and each once. Empty if the agent is set to a model that no rule knows."""
        offers = probe.models if probe else ()
        default = next((offer for offer in offers if offer.is_default), None)
        if default and not self.rank(default):
            return []
        # Another route may be another bill.
        usable = (each for each in offers if each.is_available and each.is_for_auto)
        reachable = (each for each in usable if each.route == (default or each).route)
        distinct = {each.resolves_to or each.id: each for each in reachable}
        ranked = filter(None, map(self.rank, distinct.values()))
        return sorted(ranked, key=lambda each: each.strength, reverse=True)

    def costs_extra(self, offer: Offer) -> bool:
        return any(phrase in offer.description.casefold() for phrase in self.paid_phrases)


@dataclass(frozen=True)
class Rules:
    requests: RequestRules
    models: ModelRules


@cache
def bundled_rules() -> Rules:
    return msgspec.convert(tomllib.loads((bundled("resources") / "routing.toml").read_text()), Rules)


def names_of(offer: Offer | None) -> str:
    return f"{offer.id} {offer.name} {offer.resolves_to}" if offer else ""


@lru_cache(4096)  # the queue routes every waiting task again and again
def _rank(rules: tuple[TierRule, ...], offer: Offer) -> Ranked | None:
    name, description = _words(names_of(offer)), _words(offer.description)
    for rule in rules:
        if rule.words & (description if rule.description else name):
            version = re.search(r"\d+(?:[.-]\d\b)?", offer.resolves_to or offer.id)
            numbers = re.findall(r"\d+", version[0]) if version else ()
            return Ranked(offer, rule.tier, (rule.strength, *map(int, numbers)))
    return None


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.casefold()))
