"""The dialog that adds or changes a model endpoint, for the built-in agent."""
