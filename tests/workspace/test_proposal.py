import pytest

from roost.model.errors import RoostError
from roost.model.worktrees import Proposal
from roost.workspace.proposal import included_files, propose

LIST = "# Secrets\n.env*\n!.env.prod\n\n/clés privées/\nnotes.txt\na.txt\n"


async def test_a_proposal_describes_the_checkout(repo):
    clean = await propose(repo.git, "Fix VAT", ["fix/vat"])
    assert clean == Proposal("fix/vat-2", "main", False, False, ("main",), False, (), ())
    repo("switch", "-q", "--detach")
    repo("remote", "add", "origin", repo.sandbox.root / "remote.git")
    repo("config", "status.showUntrackedFiles", "no")
    repo.write({"new.txt": ""})
    proposal = await propose(repo.git, "", [])
    assert proposal.head == repo("rev-parse", "--short", "HEAD")
    assert proposal.is_detached and proposal.has_uncommitted and proposal.has_remote


async def test_settings_are_offered_and_what_tools_generate_is_not(repo):
    repo.write({".gitignore": ".env*\nnode_modules/\n__pycache__/\n*.log\n*.json\ncerts/\ndata/\n"})
    wanted = (".env", "api/.env.local", "a.json", "certs/dev.pem")
    generated = ["node_modules/x/.env", "src/__pycache__/a.pyc", "out.log", *(f"data/{n}" for n in range(30))]
    repo.write(dict.fromkeys([*wanted, *generated], ""))
    assert (await propose(repo.git, "", [])).offered == wanted
    repo.write({f"{number}.json": "" for number in range(80)})
    offered = (await propose(repo.git, "", [])).offered
    assert (len(offered), offered[:2]) == (50, wanted[:2])


@pytest.mark.parametrize(
    "saved", [LIST, "\ufeff" + LIST[10:], LIST.replace("\n", "\r\n"), LIST.replace("\n", " \n ")]
)
async def test_only_what_is_both_listed_and_ignored_is_included(repo, saved):
    repo.write({".gitignore": ".env*\n*.pem\n", ".worktreeinclude": saved})
    files = [".env", ".env.prod", "src/.env", "clés privées/a.pem", "other.pem", "notes.txt"]
    repo.write(dict.fromkeys(files, ""))
    proposal = await propose(repo.git, "", [])
    assert (proposal.included, proposal.offered) == ((".env", "clés privées/a.pem", "src/.env"), ())


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "latin-1"])
async def test_a_list_in_another_encoding_is_refused(repo, encoding):
    (repo / ".worktreeinclude").write_text(LIST, encoding=encoding)
    with pytest.raises(RoostError, match=r"\.worktreeinclude.*UTF-8"):
        await included_files(repo.git)
