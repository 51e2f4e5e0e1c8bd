"""A language model behind an OpenAI-compatible or an Anthropic endpoint."""
