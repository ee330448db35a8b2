"""The code graph's answers as plain text, for the command line, a chat's card and its agent alike."""

from collections.abc import Iterable

from roost.model.code import (
    AffectedTests,
    Answer,
    ContextPack,
    Dependent,
    Excerpt,
    Flaw,
    Impact,
    IndexStatus,
    Outline,
    References,
    Sources,
    Symbol,
    Symbols,
)
from roost.model.text import counted

BY_NAME = "References are matched by name."
_CUT = "Cut short: there is more than the limit allows."
_QUOTED_CHARACTERS = 100


def as_text(answer: Answer) -> str:
    match answer:
        case Symbols():
            lacking = f"No definition matches {_quoted(answer.query)}."
            return _listing(map(_symbol, answer.symbols), lacking, answer.is_cut)
        case Sources():
            blocks = "\n\n".join(map(_excerpt, answer.excerpts))
            return _ended(blocks or f"No definition matches {_quoted(answer.query)}.", answer.is_cut)
        case References():
            return _references(answer)
        case Impact():
            lacking = f"Nothing was found to depend on {answer.query}. {BY_NAME}"
            return _listing(map(_dependent, answer.dependents), lacking, answer.is_cut)
        case AffectedTests():
            lacking = f"No test was found to reach {answer.query}. {BY_NAME}"
            return _listing(map(_dependent, answer.tests), lacking, answer.is_cut)
        case ContextPack():
            return _context(answer)
        case Outline():
            return _outline(answer)
        case IndexStatus():
            return _status(answer)


def _listing(lines: Iterable[str], lacking: str, is_cut: bool) -> str:
    body = "\n".join(lines)
    return _ended(f"{body}\n\n{BY_NAME}" if body else lacking, is_cut)


def _ended(text: str, is_cut: bool) -> str:
    return f"{text}\n{_CUT}" if is_cut else text


def _quoted(query: str) -> str:
    query = " ".join(query.split())
    return f"“{query[:_QUOTED_CHARACTERS]}{'…' * (len(query) > _QUOTED_CHARACTERS)}”"


def _symbol(symbol: Symbol) -> str:
    uses = counted(symbol.references, "reference")
    tests = f", {symbol.test_references:,} in tests" if symbol.test_references else ""
    return f"{symbol.path}:{symbol.line}  {symbol.kind} {symbol.full_name}  ({uses}{tests})"


def _excerpt(excerpt: Excerpt) -> str:
    symbol = excerpt.symbol
    heading = f"{symbol.path}:{symbol.start_line}-{symbol.end_line}  {symbol.kind} {symbol.full_name}"
    last = symbol.start_line + excerpt.text.count("\n")
    return f"{heading}\n{excerpt.text}" + (f"\n[cut at line {last}]" if excerpt.is_cut else "")


def _dependent(each: Dependent) -> str:
    what = f"{each.kind} {each.name}" if each.kind else "top level"
    steps = f", {each.depth} steps away" if each.depth > 1 else ""
    why = f"uses {each.uses}{steps}" if each.depth else "changed"
    return f"{each.path}:{each.line}  {what}  ({why})"


def _references(found: References) -> str:
    lines = (
        f"{each.path}:{each.line}:{each.column}  {f'in {each.inside}:  ' if each.inside else ''}{each.text}"
        for each in found.references
    )
    text = _listing(lines, f"Nothing refers to {_quoted(found.name)}. {BY_NAME}", is_cut=False)
    shown = len(found.references)
    return f"{text}\nCut short: these are {shown:,} of {found.total:,}." if shown < found.total else text


def _context(pack: ContextPack) -> str:
    blocks = [*map(_excerpt, pack.excerpts)]
    for title, lines in (
        ("Uses:", [*map(_symbol, pack.uses)]),
        ("Used by:", [*map(_dependent, pack.used_by)]),
    ):
        blocks += ["\n".join([title, *lines])] if lines else []
    return _listing(["\n\n".join(blocks)], f"No code matches {_quoted(pack.query)}.", pack.is_cut)


def _outline(outline: Outline) -> str:
    if not outline.is_indexed:
        why = f"it is {outline.flaw}" if outline.flaw else "it is missing, ignored or in another language"
        return f"{outline.path} is not in the index: {why}."
    lines = [f"{outline.path}:{each.line}  import {each.module}" for each in outline.imports]
    text = _listing(
        [*lines, *map(_symbol, outline.symbols)], f"{outline.path} defines nothing.", is_cut=False
    )
    return f"{text}\nIt has syntax errors, so some may be missing." if outline.flaw else text


def _status(status: IndexStatus) -> str:
    languages = ", ".join(f"{name} {count:,}" for name, count in status.languages.items())
    skipped = ", ".join(
        f"{count:,} {flaw}" for flaw, count in status.flaws.items() if flaw is not Flaw.PARTIAL
    )
    held = (status.definitions, "definition"), (status.references, "reference"), (status.imports, "import")
    lines = [
        f"{status.root}: {counted(sum(status.languages.values()), 'file')}"
        + f" ({languages})" * bool(languages),
        f"{', '.join(counted(*each) for each in held)}. {BY_NAME}",
        f"Skipped: {skipped or 'none'}.",
    ]
    if partial := status.flaws.get(Flaw.PARTIAL):
        lines.append(f"Indexed in part, for syntax errors: {partial:,}.")
    lines += (f"  {each.flaw}  {each.path}" for each in status.flawed)
    return _ended("\n".join(lines), len(status.flawed) < sum(status.flaws.values()))
