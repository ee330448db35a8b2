"""The inbox: all that waits for the user, from every chat."""
