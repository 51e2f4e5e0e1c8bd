"""Answer questions from the store, and remember conversations."""
