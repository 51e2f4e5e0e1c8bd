"""Keeps the store in step with what GitHub's API knows."""
