"""Measuring models on the user's own tasks, and keeping the scorecard that results."""
