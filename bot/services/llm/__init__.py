"""The optional language model: asking it, checking what it writes, and storing that."""
