"""What Roost does, whichever way in asked for it."""
