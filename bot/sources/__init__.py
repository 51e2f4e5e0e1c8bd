"""Where facts come from: bytes in, records out."""
