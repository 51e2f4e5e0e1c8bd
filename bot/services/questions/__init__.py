"""Answers questions from the store, and remembers conversations."""
