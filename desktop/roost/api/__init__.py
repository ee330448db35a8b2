"""The ways in without a window: the local socket, the command line, and the MCP and language servers."""
