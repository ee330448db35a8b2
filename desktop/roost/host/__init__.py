"""This computer: its folders, environment and processes."""
