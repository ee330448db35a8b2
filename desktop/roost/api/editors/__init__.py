"""The socket's side of the VS Code bridge."""
