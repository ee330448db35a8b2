"""Reading a shell command without running it: its syntax, its programs, and the paths that it uses."""
