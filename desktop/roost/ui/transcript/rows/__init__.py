"""The kinds of row. Each is a plain value, small enough to lay out within a frame."""
