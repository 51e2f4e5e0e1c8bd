"""Whose record is whose, and what its owner or an admin may do to it."""
