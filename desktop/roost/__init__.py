"""Roost: a native desktop app for running several coding agents at once."""

__version__ = "0.1.0"
