"""What a project knows, for an agent that has no program of its own to find it."""
