"""Finding the real programs that come in Python packages."""

import importlib.util
from pathlib import Path

from tests.support.waiting import unavailable


def packaged_program(package, path):
    """Found without importing the package, which takes seconds."""
    spec = importlib.util.find_spec(package)
    if not spec or not (program := Path(spec.origin).parent / path).is_file():
        unavailable(f"The package {package}, which carries the real program, is not installed.")
    return program
