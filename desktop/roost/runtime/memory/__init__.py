"""Long-term memory: what may be kept, what bears on a prompt, and who may read or change it."""
