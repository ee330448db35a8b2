"""Reviewing work: the Changes page, and tasks side by side."""
