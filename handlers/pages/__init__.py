"""Pure layouts of every reply. Slack, the terminal and Markdown each draw the same pages."""
