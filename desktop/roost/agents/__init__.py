"""One adapter for each kind of agent, turning its wire format into model reports."""
