"""Workers in the window: their groups, and what can be done to one or to many."""
