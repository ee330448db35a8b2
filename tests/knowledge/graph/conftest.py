from tests.support.graph import graph  # noqa: F401
