"""Editor windows that are connected through the bridge."""
