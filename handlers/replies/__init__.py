"""Runs a command for a viewer and gives the page to show. Each module calls the services of one feature."""
