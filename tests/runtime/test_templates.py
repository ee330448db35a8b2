import pytest

from roost.runtime.templates import read_templates

CLEAN = "---\ndescription: Écrire des notes\n---\nWrite notes for $ARGUMENTS.\nBe brief.\n"


def own(folder):
    return {template.name: template for template in read_templates(folder).usable}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("release-notes.md", CLEAN),
        ("Release Notes.MD", CLEAN),
        ("release-notes.md", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("release-notes.md", "\n\n" + CLEAN.replace("description:", "Description :") + "\n\n"),
    ],
)
def test_a_template_reads_the_same_however_it_was_saved(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    template = own(tmp_path)["release-notes"]
    assert (template.description, template.filled("v2")) == (
        "Écrire des notes",
        "Write notes for v2.\nBe brief.",
    )


def test_the_users_template_replaces_a_bundled_one(tmp_path):
    assert set(own(tmp_path)) == {"commit", "fix", "plan", "review", "test"}
    (tmp_path / "fix.md").write_text("Mend it.")
    assert own(tmp_path)["fix"].filled("the login") == "Mend it.\n\nthe login"


@pytest.mark.parametrize(
    ("content", "cause"), [("é".encode("utf-16"), "saved as UTF-8"), (b"\n", "it is empty")]
)
def test_a_bad_template_is_named_and_costs_only_itself(tmp_path, content, cause):
    (tmp_path / "fix.md").write_bytes(content)
    assert cause in read_templates(tmp_path).problems["fix"]
    assert set(own(tmp_path)) == {"commit", "plan", "review", "test"}
