"""A project's instructions, and skills."""

import pytest

from roost.knowledge.instructions import instructions_for
from roost.knowledge.skills import skills_for
from roost.model import limits
from roost.model.knowledge import Role
from tests.support.agents.steps import Delegate, Look
from tests.support.own_agent import acted, notices, results

SKILL = "---\nname: Deploy\ndescription: Ships containers to the staging cluster\n---\nUse the blue button.\n"


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())


def chosen(sandbox, task, role=Role.ROOT):
    found = skills_for(task, role, sandbox.project, sandbox.home / "skills")
    return {each.name: each.text for each in found.skills}


def test_instructions_go_from_the_top_down_and_a_copy_counts_once(sandbox):
    sandbox.git("init", "-q")
    texts = {"AGENTS.md": "top", "CLAUDE.md": "\ufefftop\r\n", "mochi.MD": "a\r\nb", "app/CLAUDE.md": "near"}
    for name, text in (texts | {"other/AGENTS.md": "elsewhere"}).items():
        write(sandbox.project / name, text)
    found = instructions_for(sandbox.project / "app")
    assert ([each.text for each in found.instructions], found.problems) == (["a\nb", "top", "near"], ())


def test_a_file_that_cannot_be_used_is_named(sandbox):
    write(sandbox.home / "secret", "secret")
    (sandbox.project / "AGENTS.md").symlink_to(sandbox.home / "secret")
    write(sandbox.project / "CLAUDE.md", "é".encode("utf-16"))
    write(sandbox.project / "MOCHI.md", "x" * (limits.INSTRUCTION_CHARACTERS + 1))
    found = instructions_for(sandbox.project)
    assert [len(each.text) for each in found.instructions] == [limits.INSTRUCTION_CHARACTERS]
    assert all(
        cause in said for cause, said in zip(("outside", "UTF-8", "is cut"), found.problems, strict=True)
    )


@pytest.mark.parametrize(
    "saved",
    [
        SKILL,
        "\ufeff" + SKILL.replace("\n", "\r\n"),
        "\n\n" + SKILL.replace("name: Deploy", 'NAME : "Deploy" ').replace("---", "--- "),
        SKILL.replace("description: ", "description: >\n  ").replace("to the", "\n  to the"),
    ],
)
def test_a_skill_is_chosen_only_when_it_bears_on_the_task(sandbox, saved):
    write(sandbox.project / ".claude/skills/é one/skill.md", saved)
    wanted = {"Deploy": "Use the blue button."}
    assert chosen(sandbox, "please deploy it") == wanted
    assert chosen(sandbox, "Put this container on our staging cluster") == wanted
    assert chosen(sandbox, "Rename the cluster module") == {}


def test_the_projects_skill_replaces_the_users_and_that_a_bundled_one(sandbox):
    assert list(chosen(sandbox, "Help with debugging")) == ["debugging"]
    write(sandbox.home / "skills/debugging/SKILL.md", "The user's.")
    assert chosen(sandbox, "Help with debugging") == {"debugging": "The user's."}
    write(sandbox.project / ".agents/skills/debugging/SKILL.md", "The project's.")
    assert chosen(sandbox, "Help with debugging") == {"debugging": "The project's."}


async def test_the_model_gets_instructions_and_each_role_its_own_skills(sandbox, builtin, roost):
    write(sandbox.project / "AGENTS.md", "Indent with tabs.")
    write(sandbox.folders.config / "skills/go/SKILL.md", "---\ntriggers: go on\n---\nSee more.txt.")
    write(more := sandbox.folders.config / "skills/go/more.txt", "More.")
    exchange = await acted(roost, builtin, Look(str(more)), Delegate("Judge it", role="code-reviewer"), [])
    root, _, reviewer, *_ = builtin.model.requests
    assert all("Indent with tabs." in each.text for each in (root, reviewer))
    assert ["See more.txt." in each.text for each in (root, reviewer)] == [True, False]
    assert ["code-review" in each.prompts for each in (root, reviewer)] == [False, True]
    assert notices(exchange)[:2] == ["The agent follows AGENTS.md.", "Skills for this task: go."]
    assert results(builtin)[0] == "1\tMore."
