"""The context pack: the code that matters most to a topic, within a size."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, zip_longest

from roost.knowledge.graph import lookup
from roost.knowledge.graph.index import Index
from roost.knowledge.graph.languages import are_kin, language_of
from roost.knowledge.graph.lookup import Found
from roost.knowledge.graph.reach import COMMON, Reach
from roost.knowledge.graph.searching import IN_THE_NAME, ranked
from roost.model.code import ContextPack, Excerpt, SymbolKind
from roost.model.code_text import as_text

_EXCERPTS, _NEIGHBOURS = 8, 20
_SOURCE_SHARE = 0.7  # the rest is for the lists of neighbours
_SMALLEST_EXCERPT = 200
_TERM = re.compile(r"[\w$]+(?:(?:::|[./-])[\w$]+)*")
_LOOKS_LIKE_CODE = re.compile(r"_|\.|::|[a-z][A-Z]")


def pack(index: Index, query: str, characters: int) -> ContextPack:
    candidates = list(_named_in(index, query))
    if not (candidates and _TERM.fullmatch(query.strip())):  # one symbol or file is the whole topic
        candidates += ranked(index, query, 3 * _EXCERPTS, IN_THE_NAME)
    chosen = _distinct(candidates)
    excerpts: list[Excerpt] = []
    room = int(characters * _SOURCE_SHARE)
    for found in chosen:
        if room < _SMALLEST_EXCERPT:
            break
        # One long class must not crowd the others out.
        share = room if found is chosen[-1] else max(room // 2, _SMALLEST_EXCERPT)
        excerpts.append(lookup.excerpt(index, found, share))
        room -= len(excerpts[-1].text) + len(found.path) + len(lookup.full_name(found))
    shown = chosen[: len(excerpts)]
    uses = list(islice(_used_by_these(index, shown), _NEIGHBOURS + 1))
    users = tuple(islice(Reach(index).of_definitions(shown, 1), _NEIGHBOURS + 1))
    is_cut = (
        shown != chosen or max(len(uses), len(users)) > _NEIGHBOURS or any(each.is_cut for each in excerpts)
    )
    neighbours = lookup.as_symbols(index, uses[:_NEIGHBOURS]), users[:_NEIGHBOURS]
    return _within(ContextPack(str(index.root), query, tuple(excerpts), *neighbours, is_cut), characters)


def _named_in(index: Index, query: str) -> Iterator[Found]:
    """The best definition of each symbol and file that the query spells out, then each one's next best."""
    terms = list(dict.fromkeys(_TERM.findall(query)))
    groups = []
    for term in terms:
        if language_of(term) and (inside := lookup.in_file(index, term)):
            groups.append([each for each in inside if each.definition.kind != SymbolKind.VARIABLE])
        elif len(terms) == 1 or _LOOKS_LIKE_CODE.search(term) or f"`{term}`" in query or term[0].isupper():
            groups.append(lookup.named(index, term, COMMON)[:COMMON])
    return (found for rank in zip_longest(*groups) for found in rank if found)


def _distinct(candidates: list[Found]) -> list[Found]:
    chosen: list[Found] = []
    for found in candidates:
        if not any(_overlap(found, other) for other in chosen):
            chosen.append(found)
        if len(chosen) == _EXCERPTS:
            break
    return chosen


def _overlap(one: Found, other: Found) -> bool:
    first, second = one.definition, other.definition
    return one.file == other.file and first.start < second.stop and second.start < first.stop


def _used_by_these(index: Index, shown: list[Found]) -> Iterator[Found]:
    """Only names with few definitions: any other is more likely a local, or a library's."""
    seen = set(shown)
    for found in shown:
        inside = range(found.definition.start, found.definition.stop)
        for name, offsets in sorted(index.offsets(found.file).items()):
            if any(at in inside for at in offsets):
                candidates = lookup.named(index, name, COMMON + 1)
                candidates = [each for each in candidates if are_kin(each.path, found.path)]
                own = [each for each in candidates if each.file == found.file]
                for each in (own or (candidates if len(candidates) <= COMMON else []))[:1]:
                    is_foreign_test = each.is_test and not found.is_test
                    if (
                        each not in seen
                        and not is_foreign_test
                        and not any(_overlap(each, it) for it in shown)
                    ):
                        seen.add(each)
                        yield each


def _within(found: ContextPack, characters: int) -> ContextPack:
    """The size is that of its text."""
    while len(as_text(found)) > characters:
        if len(found.uses) > len(found.used_by):
            found = replace(found, uses=found.uses[:-1], is_cut=True)
        elif found.used_by:
            found = replace(found, used_by=found.used_by[:-1], is_cut=True)
        else:
            found = replace(found, excerpts=found.excerpts[:-1], is_cut=True)
    return found
