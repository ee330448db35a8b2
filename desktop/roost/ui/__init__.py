"""All of Qt."""

import builtins
import os

import PySide6  # noqa: F401

# For `from __feature__`, which Roost does not use, PySide reads and keeps the source of every module that is
# imported after it: 10 MiB here.
builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
os.environ.pop("PYSIDE6_OPTION_PYTHON_ENUM", None)  # PySide sets it, and every agent would inherit it
