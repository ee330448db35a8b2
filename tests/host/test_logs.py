import logging
import os

from roost.host import logs

SECRET = "quetzalcoatl"


def fail_with(word):
    try:
        raise KeyError(word)
    except KeyError:
        logging.getLogger("roost.part").exception("A turn of chat %s crashed on %.30s", "abc123", word)
    logging.getLogger("library").warning(f"Cannot read {word}")
    logging.getLogger("roost.part").info("Chat %s sleeps", "abc123")


def test_errors_keep_their_place_and_lose_their_words_once_there_is_a_private_chat(tmp_path, caplog):
    with logs.logging_to(file := tmp_path / "log"):
        fail_with("pangolin")
        before = file.read_text()
        logs.keep_out("abc123")
        fail_with(SECRET)
    after = file.read_text().removeprefix(before)
    assert "KeyError: 'pangolin'" in before and "Cannot read pangolin" in before and "sleeps" in before
    assert "A turn of chat … crashed on …" in after and "in fail_with" in after and "KeyError" in after
    assert not any(each in after for each in (SECRET, "abc123", "sleeps"))
    caplog.clear()


def test_a_file_name_that_is_not_text_is_logged(tmp_path, monkeypatch):
    monkeypatch.setattr(logging.getLogger(), "handlers", [])  # pytest cannot pass such a line on
    with logs.logging_to(file := tmp_path / "log"):
        logging.getLogger("roost.part").info("Cannot read %s", os.fsdecode(b"caf\xe9"))
    assert "Cannot read caf" in file.read_text()
