"""Turn a repository's commits into changes. `grouping.find_changes` is the way in; docs/counting.md has the rules."""
