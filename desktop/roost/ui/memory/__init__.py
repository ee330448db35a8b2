"""The Memory page, and what a chat shows of memory."""
