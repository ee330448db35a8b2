"""The chat page around the transcript."""
