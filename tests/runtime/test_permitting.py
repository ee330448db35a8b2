import shlex
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roost.model.chats import Approve
from roost.model.decisions import Answer
from roost.model.errors import RoostError
from roost.model.operations.chatting import AnswerDecision, ListDecisions
from roost.model.operations.permitting import AddRule, RevokeRule, SetLevel
from roost.model.operations.reading import ReadTurn
from roost.model.permissions import Level, Rule, plain_words, rules_for
from roost.model.worktrees import NewWorktree
from tests.support.agents.steps import Call, Run, Say, Write
from tests.support.waiting import until

PYTEST = Rule(("pytest",), is_prefix=True)


async def asked_in(roost, turn):
    """Denies whatever waits until the turn ends, and gives those titles."""
    titles = []

    async def has_ended():
        for decision in await roost.run(ListDecisions()):
            titles.append(decision.title)
            await roost.run(AnswerDecision(decision.id, Answer(False)))
        return not (await roost.run(ReadTurn(turn.id))).turn.status.is_open

    await until(has_ended)
    return titles


@pytest.mark.parametrize(
    ("command", "matches"),
    [
        ("pytest", True),
        ("  'pytest' -k \"a or b\" tests/*.py", True),
        ("pytest -k 'a; $b > c'", True),
        ("/bin/zsh -lc 'pytest -q'", True),
        ("pytest-evil", False),
        ("./pytest", False),
        ("PATH=. pytest", False),
        ("./bash -c pytest", False),
        ("bash -c pytest extra", False),
        ("bash -c \"pytest '$(evil)'\"", False),
        ("bash -c 'pytest; evil'", False),
        *(
            (f"pytest {tail}", False)
            for tail in ("; x", "&& x", "& x", "| x", "\nx", "\rx", "$(x)", "`x`", '"$X"')
        ),
        *(
            (f"pytest {tail}", False)
            for tail in ("> x", "2>&1", "< x", "<(x)", "{a,b}", "*(e:x:)", "'open", "\\")
        ),
    ],
)
def test_a_prefix_is_of_whole_words_and_one_simple_command(command, matches):
    assert PYTEST.matches(plain_words(command)) is matches


def test_an_exact_rule_takes_no_more_words_and_no_other_quoting_of_a_pattern():
    rule = Rule(plain_words("rm '*.tmp' \"a b\""))
    assert rule.matches(plain_words("rm  '*.tmp' 'a b'"))
    assert not any(rule.matches(plain_words(each)) for each in ("rm *.tmp 'a b'", "rm '*.tmp' 'a b' c"))


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from([*" '\"\\;|&$`()<>#\n!{},=é", "a", "b ", "'x y'", '"x y"']), max_size=7).map(
        "".join
    )
)
def test_a_shell_reads_a_matching_command_as_just_those_words(tail):
    if words := plain_words(f"say {tail}"):
        script = f"say() {{ printf '%s\\0' say \"$@\"; }}; say {tail}"
        heard = subprocess.run(["bash", "-c", script], env={}, capture_output=True, check=True).stdout
        assert heard.decode().split("\0")[:-1] == shlex.split(" ".join(words))
        assert all(
            rule.matches(words) and plain_words(" ".join(rule.words)) == rule.words
            for rule in rules_for(words)
        )


@pytest.mark.parametrize(
    ("command", "prefix"),
    [
        ("pytest tests -q", "pytest ..."),
        ("git status -s", "git status ..."),
        ("npm run lint -- a", "npm run lint ..."),
        ("python3 -m pytest -q", "python3 -m pytest ..."),
        *(
            (each, None)
            for each in ("python x.py", "uv run python x", "git -C a log", "rm a", "sudo ls", "A=1 ls")
        ),
        *(
            (each, None)
            for each in ("git reset HEAD", "git push", "git config a b", "kill 1", "curl a", "A=b/pytest")
        ),
    ],
)
def test_a_prefix_is_offered_only_where_it_is_narrow(command, prefix):
    assert [rule.text for rule in rules_for(plain_words(command))] == [*filter(None, [prefix]), command]


async def test_a_rule_holds_across_agents_worktrees_and_restarts(repository, codex, claude, opencode, roost):
    codex.model.script([Run("touch a")], [Say("Done.")])
    first = await roost.ask("Go", codex)
    (decision,) = await roost.decisions()
    assert decision.title == "Run touch a"
    assert [rule.text for rule in decision.offers] == ["touch ...", "touch a"]
    rule = await roost.run(AddRule(str(repository), decision.offers[0].text))
    await roost.ended(first)
    assert (repository / "a").exists()

    await roost.restart()
    for agent in (claude, opencode):
        commands = "touch b", "touch c && touch d", f"touch '{repository}/e'"
        agent.model.script(*([Run(each)] for each in commands), [Say("Done.")])
        turn = await roost.ask("Go", agent, worktree=NewWorktree())
        asked = await asked_in(roost, turn)
        assert "touch c &&" in asked[0] and not any("touch b" in each for each in asked)
        assert agent is opencode or asked[1].startswith("Outside")  # OpenCode gives up after a denial
        assert made_in((await roost.chat(turn.chat)).folder) == ["b"]

    await roost.run(RevokeRule(str(repository), rule))
    claude.model.script([Run("touch f")], [Say("Done.")])
    assert await asked_in(roost, await roost.ask("Go", claude)) == ["Run touch f"]
    with pytest.raises(RoostError, match="without chaining"):
        await roost.run(AddRule(str(repository), "make && make install"))


@pytest.mark.parametrize(
    ("typed", "words", "is_prefix"),
    [
        *((each, "pytest", True) for each in ("pytest ...", " pytest... ", "pytest…")),
        ("go test ./... ...", "go test ./...", True),
        *((each, each, False) for each in ("go test ./...", "git diff main...")),
    ],
)
async def test_dots_make_a_prefix_unless_they_are_the_commands_own(sandbox, roost, typed, words, is_prefix):
    assert await roost.run(AddRule(str(sandbox.project), typed)) == Rule(tuple(words.split()), is_prefix)


def made_in(folder):
    return sorted(path.name for path in Path(folder).glob("[a-f]"))


async def test_edits_are_accepted_inside_the_folder_but_not_where_they_grant_access(
    sandbox, real_agent, roost
):
    await roost.run(SetLevel(str(sandbox.project), Level.EDITS))
    (sandbox.project / "link").symlink_to(sandbox.home)
    guarded = ".roost.toml", ".Claude/settings.json", ".Cursor/hooks.json", "a.code-workspace"
    names = "src/a.py", *guarded, "link/planted"
    real_agent.model.script(*([Write(name, "x\n")] for name in names), [Run("touch b")], [Say("Done.")])
    asked = await asked_in(roost, await roost.ask("Go", real_agent))
    assert len(asked) == 6 and [(sandbox.project / name).exists() for name in names] == [True] + [False] * 5


@pytest.mark.parametrize("refusing", [{"read_only": True}, {"approve": Approve.NONE}])
async def test_no_level_or_rule_overrides_a_refusal(sandbox, real_agent, roost, refusing):
    await roost.run(SetLevel(str(sandbox.project), Level.SANDBOXED))
    await roost.run(AddRule(str(sandbox.project), "touch", prefix=True))
    real_agent.model.script([Write("a", "x\n")], [Run("touch b")], [Say("Done.")])
    assert await asked_in(roost, await roost.ask("Go", real_agent, **refusing)) == []
    assert made_in(sandbox.project) == []


async def test_only_what_stays_in_a_sandbox_runs_unasked(sandbox, codex, claude, roost):
    await roost.run(SetLevel(str(sandbox.project), Level.SANDBOXED))
    escalated = {"cmd": "touch c", "sandbox_permissions": "require_escalated", "justification": "Out"}
    steps = Run("touch a && touch b"), Run("sh -c 'touch ../planted'"), Call("exec_command", escalated)
    codex.model.script(*([step] for step in steps), [Say("Done.")])
    first = await roost.ask("Go", codex)
    (asked,) = await asked_in(roost, first)
    assert "touch c" in asked and made_in(sandbox.project) == ["a", "b"]
    assert not (sandbox.root / "planted").exists()

    claude.model.script([Run("touch d")], [Say("Done.")])
    assert await asked_in(roost, await roost.ask("Go", claude)) == ["Run touch d"]
    await roost.run(SetLevel(str(sandbox.project), Level.ASK))
    codex.model.script([Run("touch e")], [Say("Done.")])
    assert len(await asked_in(roost, await roost.ask("Go", chat=first.chat))) == 1
