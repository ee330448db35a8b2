"""Where the `roost` command starts."""

import sys


def main() -> None:
    if sys.argv[1:] == ["quick"]:
        from roost.api.summoning import summon_quick_ask

        if summon_quick_ask():
            return
    from roost import app

    app.main()


if __name__ == "__main__":
    main()
