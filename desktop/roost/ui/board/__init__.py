"""The Board: a project's plan, and what is done to its tasks."""
