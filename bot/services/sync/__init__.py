"""Bring the store up to date with a repository."""
