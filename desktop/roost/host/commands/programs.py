"""What the usual programs do with their arguments."""

import re
from collections.abc import Sequence
from itertools import pairwise

# These write nothing and run nothing without one of the options below, so a read-only chat may run them.
SAFE_READERS = {"cat", "cd", "cut", "diff", "du", "echo", "find", "grep", "head", "ls", "nl", "pwd", "rg"}
SAFE_READERS |= {"stat", "tail", "wc"}
SAFE_GIT_READERS = {"blame", "diff", "log", "ls-files", "ls-tree", "rev-parse", "show", "status"}
# The options with which find, git and rg write a file or run another program. Git takes abbreviations.
_ACTING_OPTIONS = ("-delete", "-exec", "-ok", "-fls", "-fprint", "--ou", "--ext-", "--pre=", "--hostname-bin")

_READERS = SAFE_READERS | {"[", "[[", "basename", "cmp", "dirname", "exit", "false", "file", "jq", "printf"}
_READERS |= {"readlink", "realpath", "sed", "sort", "test", "tr", "tree", "true", "uniq", "which", ":"}
_GIT_READERS = SAFE_GIT_READERS | {"cat-file", "describe", "grep", "merge-base", "rev-list", "shortlog"}
_GIT_LISTINGS = {"--all", "--list", "--porcelain", "--show-current", "-a", "-r", "-v", "-vv"}
_GIT_WRITERS = {
    "add",
    "apply",
    "checkout",
    "clean",
    "commit",
    "merge",
    "mv",
    "rebase",
    "reset",
    "restore",
    "rm",
}
_WRITE_EVERY_OPERAND = {"chmod", "chown", "mkdir", "mv", "patch", "rm", "rmdir", "shred", "tee", "touch"}
_WRITE_EVERY_OPERAND |= {"truncate", "unlink"}
COPIERS = {"cp", "install", "rsync"}
_OUTPUT_OPTIONS = {
    **dict.fromkeys(("cc", "clang", "curl", "gcc", "go", "pandoc", "rustc", "sort", "tree"), ("-o",)),
    **dict.fromkeys(("cp", "install", "ln", "mv"), ("-t", "--target-directory")),
    "dd": ("of",),
    "find": ("-fls", "-fprint"),
    "tar": ("-cf", "-czf", "czf"),
    "unzip": ("-d",),
    "wget": ("-O", "-P"),
}
_FOLDER_OPTIONS = {
    **dict.fromkeys(("git", "make", "ninja", "patch", "pnpm", "tar"), ("-C", "--directory", "--work-tree")),
    **dict.fromkeys(("npm", "uv", "yarn"), ("--cwd", "--directory", "--prefix")),
}
_IN_PLACE = re.compile(r"-[nprsEz0]*i|--in-place")


def is_acting_option(word: str) -> bool:
    return word.startswith(_ACTING_OPTIONS) or word == "--pre"


def only_reads(program: str, arguments: Sequence[str]) -> bool:
    if any(map(is_acting_option, arguments)) or written_by(program, arguments):
        return False
    if program != "git":
        return program in _READERS
    match _git_command(arguments):
        case ["branch" | "remote" | "tag", *options] | ["stash" | "worktree", "list", *options]:
            return _GIT_LISTINGS.issuperset(options)
        case [command, *_]:
            return command in _GIT_READERS
    return True


def is_prose(program: str, arguments: Sequence[str]) -> bool:
    """Its arguments are mostly a message, in which a path is only spoken of."""
    return (program, *_git_command(arguments)[:1]) in (("git", "commit"), ("git", "tag"), ("gh", "pr"))


def folders_of(program: str, arguments: Sequence[str]) -> list[str]:
    """Those that it changes to before it acts, in order."""
    if program == "git":  # after its command, -C means something else
        arguments = arguments[: len(arguments) - len(_git_command(arguments))]
    return values_of(_FOLDER_OPTIONS.get(program, ()), arguments)


def written_by(program: str, arguments: Sequence[str]) -> list[str]:
    """What it is known to write. A dot stands for something in its folder."""
    written = values_of((*_OUTPUT_OPTIONS.get(program, ()), "--output"), arguments)
    operands = [word for word in arguments if not word.startswith("-")]
    if program in _WRITE_EVERY_OPERAND:
        return written + (operands or ["."])
    if program in COPIERS or program == "ln":
        return written or operands[1:][-1:] or ["."]
    if program in ("perl", "sed") and any(map(_IN_PLACE.match, arguments)):
        files = [word for word in operands if word]  # the empty one is the backup's suffix on macOS
        scripts = values_of(("-e", "--expression", "-pe"), arguments) or files[:1]
        return [word for word in files if word not in scripts] or ["."]
    if program == "find" and "-delete" in arguments:
        return operands[:1] or ["."]
    if program == "uniq":
        return operands[1:]
    return written + (_written_by_git(_git_command(arguments)) if program == "git" else [])


def values_of(options: Sequence[str], arguments: Sequence[str]) -> list[str]:
    """Given as `-o value`, `-ovalue` or `--option=value`."""
    beginnings = [option if len(option) == 2 and option[0] == "-" else f"{option}=" for option in options]
    found = []
    for before, word in pairwise(("", *arguments)):
        if before in options:
            found.append(word)
        elif word not in options:
            found += (word.removeprefix(each) for each in beginnings if word.startswith(each))
    return found


def _git_command(arguments: Sequence[str]) -> Sequence[str]:
    for place, (before, word) in enumerate(pairwise(("", *arguments))):
        if not word.startswith("-") and before not in ("-C", "-c", "--git-dir", "--work-tree"):
            return arguments[place:]
    return []


def _written_by_git(command: Sequence[str]) -> list[str]:
    match [word for word in command if not word.startswith("-")]:
        case ["clone", _, *_, folder] | ["init", *_, folder]:
            return [folder]
        case ["worktree", "add" | "move" | "remove", *operands]:
            return operands
        case [name, *_] if name in _GIT_WRITERS:
            return ["."]
    return []
