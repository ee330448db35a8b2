"""The dialogs that undo, commit and land a chat's work, and clean up after it."""
