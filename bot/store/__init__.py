"""SQL tables and queries, and the cache."""
