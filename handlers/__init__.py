"""The ways in: Slack, the terminal and HTTP."""
