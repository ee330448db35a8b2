"""The code graph. All of it runs in the indexer, a process of its own, and never in the app's."""
