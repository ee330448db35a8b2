"""The user's folders and their Git state."""
