"""What never enters memory: secrets, and what programs print."""

import re
from collections.abc import Collection, Mapping

LEFT_OUT = "[left out]"

_MOST_LINES = 12
_SHORTEST_KEY = 8  # a shorter value of a variable would be found in ordinary words
_NAME = (
    r"(?:pass(?:word|wd|phrase)|pwd|secret|token|(?:api|access|private|secret|signing)[ _-]?key|_key|_pass)"
)
_KNOWN_SHAPE = re.compile(
    r"-----BEGIN [A-Z ]*PRIVATE KEY"
    r"|\b(?:sk|rk)[-_](?=[\w-]{0,200}\d)[\w-]{12,}|\b(?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|whsec_)[\w-]{10,}"
    r"|\b(?:hf_|npm_|gsk_|xai-|AIza)[A-Za-z0-9_-]{30,}|\b(?:AKIA|ASIA)[A-Z0-9]{16}\b"
    r"|\beyJ[\w-]{8,}\.[\w-]{8,}\."
    r"|://[^\s/:@]*:(?![$<{])[^\s/@]+@"
    r"|\b(?:Bearer|Basic) (?=[\w.~+/=-]{0,200}[\d=])[\w.~+/=-]{12,}"
)
_NAMED_VALUE = re.compile(
    rf"{_NAME}[\"'`]?(?:[ \t]*(?P<sign>[:=]>?)[ \t]*"
    r"|(?: (?:for|of|to|on|in)(?: \S+){1,4}?)? (?P<verb>is|was):? | )(?P<value>\S+)(?P<rest>[ \t]+\w)?",
    re.IGNORECASE,
)
# Where a secret is kept, which is worth remembering: a variable, a placeholder, a call or a path.
_POINTER = re.compile(r"[$<{*~/.].*|[A-Z]+(?:_[A-Z0-9]+)+|[a-z_.]+[(\[].*|[a-z_-]+(?:[./][a-z_-]+)+")
_NO_VALUE = re.compile(r"empty|unset|none|null|true|false|str|string", re.IGNORECASE)
_QUALITY = re.compile(r"[a-z]+(?:ed|ing|ive|al|ory)|set|kept|secret|wrong|weak")
_LONG_WORD = re.compile(r"[A-Za-z0-9+_=]{24,}")
_SECRET_VARIABLE = re.compile(r"(?:^|_)(?:KEY|TOKEN|SECRET|PASSWORD|PASSWD)(?:$|_)", re.IGNORECASE)
_SURELY_OUTPUT = re.compile(
    r"(?:\x1b|\\x1b)\[|^diff --git |^@@ -\d"
    r"|Traceback \(most recent call last\)|^[ \t]*File \".+\", line \d+"
    r"|^[ \t]+at \S.*:\d+|^[=_-]{5,} .+ [=_-]{5,}$|^npm (?:ERR!|error) |^(?:FAILED|PASSED|ERROR) \S+::"
    r"|^\[?\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|^[-dl][-rwxst]{9}[ @+.]|^\d+ (?:passed|failed)\b.* in [\d.]+s",
    re.MULTILINE,
)
_LIKE_OUTPUT = re.compile(
    r"^(?:\$ |>>> |E {2,}|\S+:\d+:|\[?(?:DEBUG|INFO|WARN|WARNING|ERROR)\b|[+-](?:\S|  )| {4}|\t)",
    re.MULTILINE,
)
_BLOCK = re.compile(r"^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|-----BEGIN .*?(?:-----END [^\n]*|\Z)", re.M | re.S)


def keys_in(environment: Mapping[str, str], named: Collection[str]) -> set[str]:
    """The values of the variables that hold keys: those `named`, and those whose names say so."""
    values = (value for name, value in environment.items() if name in named or _SECRET_VARIABLE.search(name))
    return {value.strip() for value in values if len(value.strip()) >= _SHORTEST_KEY and value[0] != "/"}


def objection(text: str, keys: Collection[str]) -> str | None:
    """Why this may not be stored. It never quotes the text."""
    if has_secret(text, keys):
        return "it seems to hold a secret; say where the secret is kept instead"
    if text.count("\n") >= _MOST_LINES or _SURELY_OUTPUT.search(text) or len(_LIKE_OUTPUT.findall(text)) > 2:
        return "it looks like raw output or a file's contents; say what follows from it instead"
    return None


def has_secret(text: str, keys: Collection[str]) -> bool:
    return (
        any(key in text for key in keys)
        or bool(_KNOWN_SHAPE.search(text))
        or any(map(_is_random, _LONG_WORD.findall(text)))
        or any(map(_gives_a_value, _overlapping(text)))
    )


def prose_of(text: str, keys: Collection[str]) -> str:
    """One line, without the blocks of code, the output and the sentences that hold a secret."""
    kept = []
    for line in _BLOCK.sub("", text).splitlines():
        if _SURELY_OUTPUT.search(line):
            break  # what follows is more of it, in shapes that cannot be told from prose
        if not _LIKE_OUTPUT.match(line):
            kept += line.split()
    sentences = re.split(r"(?<=[.!?]) ", " ".join(kept))
    return " ".join(LEFT_OUT if has_secret(each, keys) else each for each in sentences)


def _overlapping(text: str) -> list[re.Match[str]]:
    """In "secret token: x" one name is the value of another, and in DB_PASSWORD one begins inside another."""
    starts = (name.start() for name in re.finditer(f"(?={_NAME})", text, re.IGNORECASE))
    return [found for start in starts if (found := _NAMED_VALUE.match(text, start))]


def _gives_a_value(found: re.Match[str]) -> bool:
    is_quoted, value = found["value"][0] in "\"'", found["value"].rstrip(".,;:)").strip("\"'`")
    if len(value) < 4 or _POINTER.fullmatch(value) or _NO_VALUE.fullmatch(value):
        return False
    if found["sign"] not in (None, ":") or (is_quoted and (found["sign"] or found["verb"])):
        return True
    if _QUALITY.fullmatch(value):  # "the password is required"
        return False
    is_mixed = bool(re.search(r"[\d!@#%^&*]", value) and re.search(r"[^\W\d]", value))
    is_password = found[0].lower().lstrip("_").startswith(("pass", "pwd"))
    if found["sign"]:
        return is_mixed or not found["rest"]
    if found["verb"]:
        return (is_mixed and len(value) >= 6) or (is_password and not found["rest"])
    return is_mixed and len(value) >= (7 if is_password else 12)


def _is_random(word: str) -> bool:
    """Unlike a long name or a commit's id, it keeps changing between capitals, small letters and digits."""
    runs = re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", word)
    return all(re.search(each, word) for each in ("[A-Z]", "[a-z]", r"\d")) and len(runs) > len(word) / 3
