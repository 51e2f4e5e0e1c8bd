"""Digests: composing one, subscribing a channel, and posting each once."""
