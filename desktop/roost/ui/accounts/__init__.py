"""The Agents page: accounts, usage and the scorecard."""
