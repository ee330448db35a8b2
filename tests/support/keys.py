"""A dummy key, and the search for it."""

KEY = "sk-dummy-$HOME-4f9a7c21e0b8"  # the $ must reach the endpoint as it is


def files_with(text, *folders):
    files = [each for folder in folders for each in folder.rglob("*") if each.is_file()]
    spellings = [text.encode(), text.encode("utf-16-le")]
    return [each for each in files if any(spelt in each.read_bytes() for spelt in spellings)]
