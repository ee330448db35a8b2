"""`roost demo`: a throwaway project, scripted agents, and a runtime that keeps to them."""
