import shlex
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from roost.agents.codex.requests import read_request
from roost.model import limits
from roost.model.chats import Chat
from roost.model.decisions import Request, RequestKind, Surroundings
from roost.model.items import ChangeKind, FileChange
from roost.model.worktrees import Worktree
from roost.runtime.outside import outside

on_one_layout = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)


class Layout:
    """A checkout in the home folder, two of Roost's worktrees, and one of the user's own."""

    def __init__(self, sandbox):
        self.root, self.main = sandbox.root, sandbox.folder("home/my app")
        self.own, self.sibling = (sandbox.folder(f"data/worktrees/{name}") for name in ("one", "one-more"))
        sandbox.git("init", "-q", folder=self.main)
        sandbox.git("commit", "-q", "--allow-empty", "-m", "Start", folder=self.main)
        for folder in (self.own, self.sibling, self.root / "by-hand"):
            sandbox.git("worktree", "add", "-q", str(folder), folder=self.main)
        (self.own / "link").symlink_to(self.main)
        self.chats = [self.chat_in(self.own), self.chat_in(self.sibling)]
        self.surroundings = Surroundings({name: sandbox.environment[name] for name in ("HOME", "TMPDIR")})

    def chat_in(self, folder):
        worktree = Worktree(str(folder), str(self.main), folder.name, "main", "main", 0)
        return Chat(folder.name, "", str(self.main), str(folder), 0, 0, worktree=worktree)

    def flags(self, request, chat=None):
        return outside(replace(request, surroundings=self.surroundings), chat or self.chats[0], self.chats)

    def flags_command(self, command, chat=None, **fields):
        command = command.replace("MAIN", str(self.main)).replace("OWN", str(self.own))
        return self.flags(Request(RequestKind.COMMAND, command, **fields), chat)


@pytest.fixture
def layout(sandbox):
    return Layout(sandbox)


REACHING = [
    "cd ../one-more && make",
    "cd; npm install",
    "git -C 'MAIN' checkout .",
    "git --git-dir='MAIN/.git' commit -m x",
    "GIT_DIR='MAIN/.git' git reset",
    "tool --config='MAIN/x'",
    "tool -I../one-more",
    "tool ~/my\\ app",
    'tool "$HOME/my app"',
    "tool link/x",
    "tool ../../../by-hand/x",
    "../one-more/build.sh",
    'D=../one-more; rm "${D}/x"',
    "for f in ../one-more/*; do rm $f; done",
    "find ../one-more -name x | xargs rm",
    "find ~ -delete",
    "rm $(ls ../one-more/*)",
    "echo `touch ../x`",
    "python -c \"open('MAIN/x', 'w')\"",
    "python - <<'END'\nopen('MAIN/x', 'w')\nEND",
    "bash <<END\ntouch ~/x\nEND",
    "echo x >> ~/.bashrc",
    "make &> ../log",
    "(make) 2>../log",
    "echo x | sudo -u root tee -a /etc/hosts",
    "cp x ~",
    "cp -t ~ x",
    "mv ../one-more/x .",
    "sed -i.bak s/a/b/ ~/x",
    "curl -o ~/x address",
    "dd if=x of=~/x",
    "git diff --output=../x",
    "git worktree add ../new",
    "env -C .. make",
    "timeout 5 rm -rf ..",
    "echo $((1 << 2))\ntouch ../x",
    "case x in x) touch ../x;; esac",
]
HARMLESS = [
    "git add -A && git commit -m 'As in MAIN; rm ../x > /y'",
    "git commit -m \"$(cat <<'END'\nDon't touch (MAIN) > /x\nEND\n)\"",
    "git commit -C HEAD",
    "cd 'OWN' && make 2>&1 >/dev/null | tee log",
    "cat 'MAIN/.env' > .env",
    "cp ../one-more/.env .",
    "diff -r . ../one-more | head",
    "git -C 'MAIN' log --oneline | sort | uniq -c",
    "(cd ../one-more && git status && git branch --show-current); make",
    "cd ../one-more; ls; cd -; make",
    "pushd .. && ls && popd && make",
    "cd src && touch ../x",
    "cat > x <<END\nrm -rf 'MAIN' > /x\nEND",
    "sed -i '' /gone/d x",
    "sed -n /a/p ../one-more/x",
    "/usr/bin/python3 /usr/share/tool.py https://example.invalid/a",
    ". ~/.nvm/nvm.sh && npm test",
    'make > "$TMPDIR/log"',
    "touch '~/x' # > ../y",
    "grep '>' ../x",
]


def test_commands_that_reach_outside_and_those_that_do_not(layout):
    assert [command for command in REACHING if not layout.flags_command(command)] == []
    assert [command for command in HARMLESS if layout.flags_command(command)] == []


@st.composite
def disguised(draw, commands):
    command = draw(st.sampled_from(commands))
    shells = ("sh -c", "/bin/bash -lc", "env A=b zsh -c", "nohup bash -e -c", "eval")
    frames = ("true && {}", "ls | wc\n{}", "(\n{}\n)", "if true; then {}\nfi", "{{ {}\n}}", "{}\nls &")
    for form in draw(st.lists(st.sampled_from(shells + frames), max_size=4)):
        command = form.format(command) if form in frames else f"{form} {shlex.quote(command)}"
    return command


@on_one_layout
@given(reaching=disguised(REACHING), harmless=disguised(HARMLESS))
def test_no_wrapping_changes_the_verdict(layout, reaching, harmless):
    assert layout.flags_command(reaching)
    assert not layout.flags_command(harmless)


@on_one_layout
@given(name=st.text(st.characters(exclude_characters="/\0", exclude_categories=["Cs"]), max_size=12))
def test_any_quoted_name_is_read_exactly(layout, name):
    path = f"{layout.sibling}/x{name}"
    assert layout.flags_command(f"echo > {shlex.quote(path)}") == (path,)


PIECES = [*"'\"`$(){}<>|&;\\~#=-/. \n\0\ud800\f", "<<", "$(", "cd ", "sh -c ", "rm ", "git ", "sed -i ", "x"]


@on_one_layout
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=30))
def test_any_text_is_read_and_hides_nothing_before_it(layout, pieces):
    assert f"{layout.sibling}/x" in layout.flags_command("touch ../one-more/x\n" + "".join(pieces))


@pytest.mark.parametrize("piece", ["$(", "(", "eval ", "a=$a$a;", "cd x;", "x ", "x|", "/x", "<<x\n"])
def test_an_enormous_command_is_still_judged(layout, piece):
    assert layout.flags_command("a=x; touch ~/x\n" + piece * 5000)


def test_the_working_folder_counts_unless_the_command_only_reads(layout):
    assert layout.flags_command("make", folder=str(layout.main)) == (str(layout.main),)
    assert not layout.flags_command("git status", folder=str(layout.main))


def test_a_blocked_path_counts_unless_it_is_only_read(layout):
    assert layout.flags_command("tool $X", blocked_path="/etc/x") == (
        str(layout.root.joinpath("/etc/x").resolve()),
    )
    assert not layout.flags_command("cat /etc/x && make", blocked_path="/etc/x")


@pytest.mark.parametrize(
    ("path", "moved_to", "expected"),
    [
        ("a/../x", "y", None),
        ("../one-more/x", None, "data/worktrees/one-more/x"),
        ("link/new/x", None, "home/my app/new/x"),
        ("link/../x", None, "home/x"),
        ("x", "~/x", "home/x"),
    ],
)
def test_an_edit_is_judged_by_where_it_really_lands(layout, path, moved_to, expected):
    request = Request(RequestKind.EDIT, changes=(FileChange(path, ChangeKind.UPDATE, "", moved_to),))
    assert layout.flags(request) == ((str(layout.root / expected),) if expected else ())


def test_a_chat_in_a_subfolder_may_name_its_checkout_but_not_write_there(layout):
    chat = replace(layout.chats[0], folder=f"{layout.own}/web")
    assert not layout.flags_command("git add ../api && tsc -p ../tsconfig.json", chat)
    assert layout.flags_command("touch ../api/x", chat) == (f"{layout.own}/api/x",)


def test_a_worktree_within_the_chats_folder_is_still_outside(layout):
    chat = Chat("", "", str(layout.root), str(layout.root), 0, 0)
    assert layout.flags_command("touch OWN/x data/y", chat) == (f"{layout.own}/x",)


def test_a_checkout_in_the_temporary_folder_is_no_scratch(layout):
    layout.surroundings.variables["TMPDIR"] = str(layout.root / "data")
    assert layout.flags_command("touch ../x ../one-more/x") == (f"{layout.sibling}/x",)


def test_codex_names_what_it_wants_granted(layout):
    def flags(method, **params):
        return layout.flags(
            read_request(f"item/{method}/requestApproval", params, str(layout.own), ()).request
        )

    def entry(access, **path):
        return {"fileSystem": {"entries": [{"access": access, "path": path}]}}

    main = str(layout.main)
    assert flags("fileChange", grantRoot=main) == (main,)
    assert flags("commandExecution", command="ls", additionalPermissions=entry("write", path=main)) == (main,)
    assert flags("permissions", permissions=entry("write", value={"kind": "root"})) == ("/",)
    assert not flags("permissions", permissions=entry("read", path=main))


def test_a_command_too_long_to_read_to_its_end_asks(layout):
    assert layout.flags_command("tool " + "x " * limits.COMMAND_PATHS) == ("/",)
    assert not layout.flags_command("cat > page.html <<END\n" + "</p>\n" * limits.COMMAND_PATHS + "END")
