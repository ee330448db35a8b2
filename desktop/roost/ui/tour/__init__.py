"""The tour's window and its guide, and the offer to take it."""
