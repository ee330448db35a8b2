import click
import pytest
from click.testing import CliRunner

from roost.api.cli import COMMAND_LINE

GROUPS = [[name] for name, verb in COMMAND_LINE.commands.items() if isinstance(verb, click.Group)]


@pytest.mark.parametrize("names", [[], *GROUPS])
def test_help_lists_every_verb_with_a_whole_sentence(names):
    lines = CliRunner().invoke(COMMAND_LINE, [*names, "--help"]).output.splitlines()
    group = COMMAND_LINE.commands[names[0]] if names else COMMAND_LINE
    for name, verb in group.commands.items():
        assert any(line.startswith(f"  {name}  ") for line in lines) != verb.hidden
    assert [line for line in lines[1:] if line.endswith("...")] == []


@pytest.mark.parametrize(
    ("word", "ending"), [("chat", "mean chats?"), ("help", "--help?"), ("xyz", "folder.")]
)
def test_a_mistyped_verb_is_given_the_nearest(word, ending):
    result = CliRunner().invoke(COMMAND_LINE, [word])
    assert result.exit_code == 2 and result.output.rstrip().endswith(ending)
