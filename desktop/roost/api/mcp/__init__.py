"""`roost mcp`: the operations that are tools, for any MCP client."""
