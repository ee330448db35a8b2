"""The dialogs for worktrees and tasks. They are imported on first use."""
