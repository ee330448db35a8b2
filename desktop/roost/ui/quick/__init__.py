"""Quick-ask: a small window for one question, over whatever the user is doing."""
