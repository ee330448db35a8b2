"""Finding definitions by words."""

import re

from roost.knowledge.graph.index import Index
from roost.knowledge.graph.lookup import IN_TESTS, Found, as_symbols, select
from roost.model.code import Symbols

IN_THE_NAME = 4  # a word's score there
_MOST_WORDS = 16
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_FILLERS = re.compile(
    "an?|and|are|as|at|be|by|does|for|from|how|in|into|is|its?|must|of|on|or|should|that|the|this|to"
    "|what|when|where|which|why|with"
)


def words_of(query: str) -> list[str]:
    return [word.lower() for word in _WORD_BREAK.split(query) if word]


def ranked(index: Index, query: str, limit: int, least_score: int = 1) -> list[Found]:
    """A word counts most as the name, then in it, then around it. Tests and fields count for less."""
    words = words_of(query)
    telling = list(dict.fromkeys(word for word in words if not _FILLERS.fullmatch(word)) or words)[
        :_MOST_WORDS
    ]
    if not telling:
        return []
    # SQLite's LIKE ignores the case of ASCII letters only.
    index.database.create_function("folded", 1, str.lower, deterministic=True)
    values: dict[str, object] = {"joined": "".join(words)[:500], "exact": query.strip(), "limit": limit}
    scores = []
    for number, word in enumerate(telling):
        singular = word[:-1] if len(word) > 3 and word.endswith("s") else word
        values |= {f"word{number}": word, f"part{number}": f"%{singular}%", f"singular{number}": singular}
        name, container, path, signature = (
            column if word.isascii() else f"folded({column})"
            for column in ("name", "container", "path", "signature")
        )
        scores.append(
            f"CASE WHEN {name} LIKE :part{number} THEN {IN_THE_NAME} "
            f"+ ({name} LIKE :word{number} OR {name} LIKE :singular{number}) "
            f"WHEN {container} LIKE :part{number} THEN 2 "
            f"ELSE ({path} LIKE :part{number}) + ({signature} LIKE :part{number}) END"
        )
    score = " + ".join(scores)
    weight = f"(1 - 0.4 * {IN_TESTS}) * (1 - 0.25 * (kind IN ('field', 'variable')))"
    order = f"name = :exact DESC, replace(name, '_', '') LIKE :joined DESC, ({score}) * {weight} DESC"
    return select(
        index, f"WHERE {score} >= {least_score} ORDER BY {order}, length(name), path, at LIMIT :limit", values
    )


def search(index: Index, query: str, limit: int) -> Symbols:
    found = ranked(index, query, limit + 1)
    return Symbols(str(index.root), query, as_symbols(index, found[:limit]), len(found) > limit)
