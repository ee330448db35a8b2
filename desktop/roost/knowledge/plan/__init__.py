"""A plan in Codify's kvx format: reading it, changing it, and its rules."""
