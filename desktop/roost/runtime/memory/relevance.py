"""Which records bear on a text, and how an agent is told of them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import PurePath

from roost.model import limits
from roost.model.memory import Memory
from roost.store.memories import Candidate

UNSPACED = re.compile(r"[\u30a1-\u30fa\u30fc\u3400-\u9fff]+")  # katakana, and Chinese characters

_HIRAGANA = re.compile(r"[\u3041-\u309f]+")  # mostly endings and particles
_OPENING = (
    "Notes from Roost's memory that may bear on this. They can be out of date, "
    "and what the user says now comes first:"
)
_READ_CHARACTERS = 20_000
_MOST_WORDS = 200
_FEW_RECORDS = 8  # among fewer, no word counts as too common
# English that says nothing of a subject, with the words that nearly every request to an agent has.
_EMPTY = """
    about add after again all already also always am an and another any anything are as ask at back be
    because been before being both but by call can cannot change check code could create did didn do does
    doesn doing don done each else even ever every everything explain file find first fix for from get give
    go going good had has have he hello help her here hey hi him his how if in instead into is isn it its
    just keep know last let like ll look made make many may me might more most much must my need never new
    next no not nothing now of off ok okay on once one only or other our out over own please project put re
    really right run said same say see set she should show so some something still such sure take tell than
    thank that the their them then there these they thing think this those through to too try two under
    until up update us use used using ve very want was way we well were what when where whether which while
    who why will with without work would write yes yet you your
"""
_EMPTY_WORDS = frozenset(word.removesuffix("s") for word in _EMPTY.split())


def words_of(text: str) -> list[str]:
    """Those that say what it is about, each once."""
    found: dict[str, str] = {}
    spaced = UNSPACED.sub(_in_pairs, _HIRAGANA.sub(" ", text[:_READ_CHARACTERS].lower()))
    for word in re.findall(r"[^\W_]+", spaced):
        is_a_pair = len(word) == 2 and (UNSPACED.match(word) or (word.isascii() and not word.isdigit()))
        is_long_enough = len(word) > 2 or is_a_pair
        if is_long_enough and (singular := word.removesuffix("s")) not in _EMPTY_WORDS:
            found.setdefault(singular, word)
    return list(found.values())[:_MOST_WORDS]


def matching(text: str, candidates: Iterable[Candidate], spread: Counter[str]) -> list[Memory]:
    """For a search: one word is enough. Rare words count for more, and a named file for most."""
    scored = (
        (sum(1 / spread[word] for word in each.words) + 2 * _names(text, each.memory), each.memory)
        for each in candidates
    )
    best_first = sorted(scored, key=lambda pair: (-pair[0], -pair[1].updated_at))
    return [memory for score, memory in best_first if score]


def relevant(text: str, candidates: Sequence[Candidate], spread: Counter[str], total: int) -> list[Memory]:
    """For a prompt, where a word in common may be chance."""
    asked = len(words_of(text))

    def bears_on_it(each: Candidate) -> bool:
        telling = sum(total < _FEW_RECORDS or spread[word] <= total / 2 for word in each.words)
        own = len(words_of(each.memory.text))
        # The longer both are, the more words they share by chance.
        needed = 1 if asked * own <= 100 else 2 if asked * own <= 800 else 3 if asked * own <= 4000 else 6
        is_most_of_it = len(each.words) > own / 2
        return telling >= needed or is_most_of_it or _names(text, each.memory)

    found = matching(text, filter(bears_on_it, candidates), spread)
    standing = [each.memory for each in candidates if each.memory.is_standing]
    half = limits.MEMORY_RECORDS // 2  # so that neither sort crowds out the other
    return list(dict.fromkeys([*standing[:half], *found, *standing[half:]]))


def within_budget(memories: Iterable[Memory]) -> list[Memory]:
    chosen: list[Memory] = []
    room = limits.MEMORY_CHARACTERS - len(_OPENING)
    for memory in memories:
        if len(chosen) < limits.MEMORY_RECORDS and (size := len(_line(memory)) + 1) <= room:
            chosen.append(memory)
            room -= size
    return chosen


def for_a_model(memories: Sequence[Memory]) -> str:
    return "\n".join([_OPENING, *map(_line, memories)]) if memories else ""


def _in_pairs(run: re.Match[str]) -> str:
    """Only a dictionary could tell where its words end, and most have two characters."""
    return f" {' '.join(one + other for one, other in pairwise(run[0]))} "


def _line(memory: Memory) -> str:
    """Indented, so that no text can pass for another record."""
    about = ", ".join(filter(None, (memory.kind, memory.origin, memory.path, f"id {memory.id}")))
    return f"- ({about}) " + "\n  ".join(memory.text.splitlines())


def _names(text: str, memory: Memory) -> bool:
    if not memory.path:
        return False
    name = PurePath(memory.path).name
    told = name if "." in name else memory.path  # a bare name such as `api` is also a word
    return bool(re.search(rf"(?<![\w.-]){re.escape(told)}(?![\w-])", text[:_READ_CHARACTERS]))
