"""The ways in without a window: the local socket and the command line."""
