"""What history alone can say of a person's commits. `docs/quality.md` gives each rule and its limits."""
