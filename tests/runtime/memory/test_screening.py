"""What may enter memory."""

import pytest

from roost.runtime.memory.screening import keys_in, objection, prose_of

MADE_UP = "a1B2c3D4" * 4  # so that no scanner takes this file for a leak


@pytest.mark.parametrize(
    "text",
    [
        f"Use sk-ant-{MADE_UP} for staging",
        f"ghp_{MADE_UP}",
        "AKIA" + "Z9" * 8,
        "-----BEGIN OPENSSH " + "PRIVATE KEY-----",
        "The database is postgres://shop:letmein@db/shop",
        "The password is swordfish.",
        "The password for the staging database is hunter22 since May",
        "DB_PASSWORD=swordfish",
        "DB_PASSWORD=amazing",
        "The password is 'amazing'",
        "The password is 4mazing",
        "password: swordfish",
        'Set {"api_key": "plainwords"} there',
        "The secret token: 0123456789abcdef",
        "Log in with password hunter22",
        "Send Authorization: Bearer abcdef1234567890",
        f"The staging one is {MADE_UP}",
        "Ours is known-by-value",
    ],
)
def test_a_secret_is_refused_without_being_quoted(text):
    assert objection(text, {"known-by-value"}).startswith("it seems to hold a secret")


@pytest.mark.parametrize(
    "text",
    [
        'Traceback (most recent call last):\n  File "a.py", line 1',
        "\x1b[31mFAILED\x1b[0m",
        "======= 3 failed in 0.2s =======",
        "diff --git a/a b/a",
        "2026-01-02 10:00:00 INFO started",
        "a.py:1: error\nb.py:2: error\nc.py:3: error",
        "line\n" * 20,
    ],
)
def test_raw_output_is_refused(text):
    assert "raw output" in objection(text, ())


@pytest.mark.parametrize(
    "text",
    [
        "The API key is in $STRIPE_KEY, and the token is STRIPE_TOKEN.",
        "API_KEY=$SHOP_KEY",
        "Pass password=None to skip it, and set REQUIRE_TOKEN=false in tests.",
        "Passwords are hashed with argon2id. The password is required.",
        "The token is refreshed every 15 minutes.",
        "The secret is kept in the vault; the token: ask the release manager.",
        "The regression came with commit 78981922613b2afb6025042ff6bd878ac1994e85.",
        "Use AbstractOAuth2ClientRegistrationFactory for sign-in, never sk-learn-pipelines.",
        "Before a release:\n- run `make test`\n- tag it\n- tell support",
        "The dev server is http://localhost:8000/admin, or postgres://shop:$PASSWORD@db/shop.",
    ],
)
def test_talk_about_secrets_and_commands_is_let_in(text):
    assert objection(text, ()) is None


def test_keys_are_known_by_their_variables():
    environment = {"MY_TOKEN": "first-value", "ODD": "second-value", "LANG": "en_GB.UTF-8", "A_KEY": "1"}
    assert keys_in(environment, {"ODD"}) == {"first-value", "second-value"}


def test_prose_keeps_neither_code_nor_output_nor_a_secret():
    said = (
        "It works. The password is\nswordfish. See:\n```\nprint(1)\n```\n$ make\nDone.\ndiff --git a b\nrest"
    )
    assert prose_of(said, ()) == "It works. [left out] See: Done."
