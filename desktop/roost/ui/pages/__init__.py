"""The pages other than the chat."""
