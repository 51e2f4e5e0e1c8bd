"""Reads a question by its parts: who, when, where, which kind, on what, and what is wanted."""
