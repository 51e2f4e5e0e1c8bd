"""Reads history with the git program."""
