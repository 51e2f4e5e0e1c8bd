"""Everything Commitcard knows and does, with no knowledge of how it is asked."""
