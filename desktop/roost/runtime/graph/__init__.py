"""The code graph's operations, and the processes that answer them."""
