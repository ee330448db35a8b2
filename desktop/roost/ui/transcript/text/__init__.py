"""Text as styled runs: Markdown, terminal output and source code. Nothing here touches Qt."""
