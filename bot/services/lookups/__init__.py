"""Look up a GitHub login that no tracked repository has."""
