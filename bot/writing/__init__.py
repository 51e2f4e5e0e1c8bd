"""Evidence in, cited prose out."""
