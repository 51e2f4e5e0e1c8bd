"""GitHub as a source: bytes in, records out. `client.GitHub` is the way in."""
