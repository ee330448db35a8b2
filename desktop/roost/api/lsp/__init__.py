"""`roost lsp`: the code graph, the plan and memory, for any editor."""
