"""Has a language model write summaries and rate commits in the background, and shows what it wrote."""
