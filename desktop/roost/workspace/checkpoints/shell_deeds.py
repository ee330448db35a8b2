"""Follows the plainest shell commands in a rehearsal. What any other command wrote stays unexplained."""

import posixpath
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path, PurePath

from roost.host.commands.programs import values_of
from roost.host.commands.syntax import Command, commands_in, expanded
from roost.workspace.ancestry import folders_above
from roost.workspace.checkpoints.objects import FILE, PROGRAM
from roost.workspace.checkpoints.rehearsal import Rehearsal
from roost.workspace.checkpoints.shell_texts import printed, sed_edit

_DEEPEST = 8


class Shell:
    def __init__(self, rehearsal: Rehearsal, folder: Path, depth: int = 0) -> None:
        self._rehearsal = rehearsal
        self._folder = folder
        self._depth = depth

    def run(self, commands: list[Command]) -> None:
        piped: Collection[str] | None = None
        for command in commands:
            for subshell in command.subshells:
                self._run_apart(subshell)
            if command.subshells or command.substitutions:
                piped = None
                continue
            program, *arguments = [expanded(word, {}) for word in command.words] or [""]
            output = self._carry_out(PurePath(program).name, arguments, command.fed[-1:] or piped)
            for word in command.written:
                self._redirect(expanded(word, {}), output, is_appended=word in command.appended)
            piped = output if command.is_piped else None

    def _carry_out(
        self, program: str, arguments: list[str], fed: Collection[str] | None
    ) -> Collection[str] | None:
        """Gives what it may print, if that is known."""
        operands = [word for word in arguments if not word.startswith("-")]
        match [program, *arguments]:
            case ["bash" | "dash" | "sh" | "zsh", "-c" | "-lc", script]:
                self._run_apart(commands_in(script))
            case ["cd", folder]:
                self._folder /= folder
            case ["git", "mv" | "rm" as deed, *rest] if "--cached" not in rest:
                self._carry_out(deed, rest, None)
            case ["cat"] | ["tee", *_]:
                for word in operands:
                    self._redirect(word, fed, is_appended="-a" in arguments)
                return fed
            case ["touch", *_]:
                for word in operands:
                    self._redirect(word, [""], is_appended=True)
            case ["sed", *_] if "-i" in arguments:
                self._edit_in_place(arguments, [word for word in operands if word])
            case _:
                self._arrange(program, arguments, operands)
        return printed(program, arguments)

    def _arrange(self, program: str, arguments: list[str], operands: list[str]) -> None:
        files = self._rehearsal
        match [program, *arguments]:
            case ["mkdir", *_]:
                for name in self._named(operands):
                    files.folders.update([name, *folders_above(name)])
            case ["rm" | "unlink", *_]:
                is_deep = any(re.fullmatch(r"-\w*[rR]\w*|--recursive", word) for word in arguments)
                for name in self._named(operands):
                    if is_deep or name in files.files:
                        files.remove(name)
            case ["cp" | "mv", *_] if len(operands) > 1 and "-t" not in arguments:
                for source in self._named(operands[:-1]):
                    (files.copy if program == "cp" else files.move)(source, self._place(source, operands[-1]))
            case ["ln", "-s" | "-sf", target, name]:
                files.link(self._place(target, name), target)
            case ["chmod", rights, *names] if re.fullmatch(r"[ua]?[+-]x|0?[0-7]{3}", rights):
                mode = PROGRAM if re.fullmatch(r".?\+x|0?[1357]\d\d", rights) else FILE
                for name in filter(files.files.__contains__, self._named(names)):
                    files.put(name, replace(files.files[name], mode=mode))

    def _edit_in_place(self, arguments: list[str], operands: list[str]) -> None:
        scripts = values_of(["-e"], arguments) or operands[:1]
        if edit := sed_edit("\n".join(scripts)):
            for name in self._named([word for word in operands if word not in scripts]):
                if name in self._rehearsal.files:
                    self._rehearsal.rewrite(name, lambda text: {edit(text)})

    def _redirect(self, word: str, texts: Collection[str] | None, *, is_appended: bool) -> None:
        name = self._rehearsal.name_of(self._folder / word, through_link=True)
        self._rehearsal.rewrite(name, lambda old: {old * is_appended + text for text in texts or ()})

    def _named(self, words: list[str]) -> list[str]:
        files = self._rehearsal
        return [name for word in words for name in files.matching(files.name_of(self._folder / word))]

    def _place(self, source: str, word: str) -> str:
        """Where something arrives that is sent there."""
        name = self._rehearsal.name_of(self._folder / word)
        is_folder = name in self._rehearsal.folders or (
            word.endswith("/") and source not in self._rehearsal.folders
        )
        return posixpath.normpath(f"{name}/{PurePath(source).name}") if is_folder else name

    def _run_apart(self, commands: list[Command]) -> None:
        if self._depth < _DEEPEST:
            Shell(self._rehearsal, self._folder, self._depth + 1).run(commands)
