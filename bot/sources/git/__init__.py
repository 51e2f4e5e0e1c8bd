"""Read history with the git program."""
